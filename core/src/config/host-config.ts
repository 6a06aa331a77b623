import { ChantError, isJsonObject } from "chant-host/plugin";
import type { HostConfig, Location, Tree } from "chant-host/plugin";
import { hostConfigSchema } from "chant-host:builtins";
import { parseJson, readSource } from "../json/parse.ts";
import { problemsOf } from "../json/problems.ts";

const CODE = "host-config-invalid";
const CONFIG_FILES = ["chant.host.json", "chant.host.jsonc", "chant.host.yaml", "chant.host.yml"];
const PACKAGE_KEY = "chantHost";

export interface ConfigSource {
  readonly file: string | null;
  readonly value: HostConfig;
  locate(pointer: string, part?: "value" | "key"): Location | null;
}

export const NO_CONFIG: ConfigSource = { file: null, value: {}, locate: () => null };

async function fromPackageJson(tree: Tree): Promise<ConfigSource | null> {
  // A package.json that says nothing of the host is none of its business, however broken.
  const bytes = await tree.readBytes("package.json").catch(() => null);
  if (!bytes?.includes(`"${PACKAGE_KEY}"`)) return null;
  const document = parseJson("package.json", bytes.toString(), { code: CODE });
  const value = isJsonObject(document.value) ? document.value[PACKAGE_KEY] : undefined;
  if (value === undefined) return null;
  const locate: ConfigSource["locate"] = (pointer, part) =>
    document.locate(`/${PACKAGE_KEY}${pointer}`, part);
  return { file: "package.json", value: value as HostConfig, locate };
}

async function fromFile(tree: Tree, file: string): Promise<ConfigSource> {
  const text = (await readSource(tree, file, CODE)) ?? "";
  if (file.includes(".json")) return parseJson<HostConfig>(file, text, { code: CODE });
  const { parseYamlConfig } = await import("./yaml-config.ts");
  return parseYamlConfig(file, text, CODE);
}

/**
 * Reads the host config through the tree. cosmiconfig's explorer is not used: it can't read a
 * revision, and it runs a repository's `.config/config.js` and any `$import`.
 */
export async function readHostConfig(tree: Tree): Promise<ConfigSource> {
  const files = CONFIG_FILES.filter((file) => tree.typeOf(file) !== null);
  const candidates = await Promise.all([...files.map((file) => fromFile(tree, file)), fromPackageJson(tree)]);
  const [source, second] = candidates.filter((candidate) => candidate !== null);
  if (!source) return NO_CONFIG;
  if (second) {
    throw new ChantError(CODE, `both ${source.file} and ${second.file} hold a host config`, {
      location: second.locate(""),
      remedy: "Keep one of the two.",
    });
  }

  const [problem] = problemsOf((await hostConfigSchema()).default, source.value);
  if (!problem) return source;
  throw new ChantError(CODE, problem.message, {
    location: source.locate(problem.pointer, problem.part),
    remedy: problem.remedy ?? "Correct the value at that position.",
  });
}
