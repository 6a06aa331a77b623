import { ChantError, isJsonObject, pointerTokens } from "chant-host/plugin";
import type { Plugin, Tree } from "chant-host/plugin";
import { joinPath } from "chant-host/plugin-kit";
import { nodeOf } from "../../contract.ts";
import type { ConfigQuery, ProjectConfig, ProjectSettings } from "../../contract.ts";
import type { Files } from "../resolve/files.ts";
import { CONFIG_MODULE } from "./discovery.ts";

const CODE = "project-config-invalid";
const CONFIG_JSON = "chant.config.json";
const LINT_KEYS = new Set(["$schema", "extends", "rules", "overrides", "plugins"]);

/** Without what didn't fold, and what is no data. */
function dataIn(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(dataIn).filter((item) => item !== undefined);
  if (nodeOf(value)) return undefined;
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([key, member]) => [key, dataIn(member)]);
  return Object.fromEntries(entries.filter(([, member]) => member !== undefined));
}

async function readConfigModule(
  plugin: Plugin,
  tree: Tree,
  dir: string,
  query: ConfigQuery,
): Promise<Pick<ProjectConfig, "settings" | "assigned">> {
  const { readModule } = await import("./read-module.ts");
  const module = await readModule(plugin, tree, joinPath(dir, CONFIG_MODULE), query, dir);
  const exportName = "default" in module.exports ? "default" : "config";
  const exported = exportName in module.exports ? module.exports[exportName] : module.exports;
  const settings = query.run === "never" ? (dataIn(exported) ?? {}) : dataIn(exported);

  const [problem] = (await plugin.validator("config"))(settings);
  if (!problem) return { settings: settings as ProjectSettings, assigned: module.assigned };
  const path = pointerTokens(problem.pointer);
  throw new ChantError(CODE, problem.message, {
    location: await module.locate(exportName, path),
    remedy: problem.remedy ?? "Correct that setting.",
  });
}

async function configIn(
  plugin: Plugin,
  tree: Tree,
  dir: string,
  query: ConfigQuery,
): Promise<ProjectConfig | null> {
  const module = joinPath(dir, CONFIG_MODULE);
  if (tree.typeOf(module) === "file")
    return { file: module, dir, ...(await readConfigModule(plugin, tree, dir, query)) };

  const file = joinPath(dir, CONFIG_JSON);
  if (tree.typeOf(file) !== "file") return null;
  const options = { code: CODE, validate: await plugin.validator("config") };
  const document = await plugin.json.read<ProjectSettings>(tree, file, options);
  const keys = Object.keys(document?.value ?? {});
  const isLintOnly = keys.some((key) => key !== "$schema") && keys.every((key) => LINT_KEYS.has(key));
  return document && !isLintOnly ? { file, dir, settings: document.value } : null;
}

export async function readConfig(
  plugin: Plugin,
  files: Files,
  start: string,
  query: ConfigQuery,
): Promise<ProjectConfig> {
  const { tree } = files;
  for (const dir of files.upwards(start)) {
    const config = await configIn(plugin, tree, dir, query);
    if (config) return config;
    const isTop = [".git", "package.json"].some((name) => tree.typeOf(joinPath(dir, name)) !== null);
    if (isTop || !query.climb) break;
  }
  return { file: null, dir: files.normalise(".", start), settings: {} };
}
