import { posix } from "node:path";
import type { Tree } from "chant-host/plugin";
import { joinPath, readManifestText, valueAt } from "chant-host/plugin-kit";
import type { PackageManifest } from "../../../contract.ts";
import { parentOf } from "../../files/paths.ts";
import { tableOf, textOf, textsOf } from "../../formats/tables.ts";
import { parseToml } from "../../formats/toml.ts";
import type { Session } from "./sessions.ts";

/** The options that install, and `overrides`, which may set any of them. */
const INSTALLING = /dependencies$|install-commands$|^workspace$|^overrides$/;
const WORKING = ["scripts", "extra-scripts", "matrix", "default-args", "extra-args", "overrides"];

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return (Array.isArray(value) ? value : Object.values(tableOf(value))).flatMap(stringsIn);
}

/** An environment's own options, then those of each template that it inherits from. */
function lineageOf(environments: Record<string, unknown>, first: string): Record<string, unknown>[] {
  const names = new Set([first]);
  for (const name of names) {
    const { template, detached } = tableOf(environments[name]);
    if (detached !== true) names.add(textOf(template) ?? "default");
  }
  return [...names].map((name) => tableOf(environments[name]));
}

/** What it installs of the project itself. One extra or group may take in another, so to name one is to name all. */
function fromProject(project: unknown, options: Record<string, unknown>): string[] {
  const isSkipped = options["skip-install"] === true || options.detached === true;
  return stringsIn([
    !isSkipped && valueAt(project, "/project/dependencies"),
    textsOf(options.features).length > 0 && valueAt(project, "/project/optional-dependencies"),
    textsOf(options["dependency-groups"]).length > 0 && valueAt(project, "/dependency-groups"),
  ]);
}

/** The environments of a `hatch.toml` or a `pyproject.toml`. */
export async function hatchEnvironmentsIn(manifest: PackageManifest, tree: Tree): Promise<Session[]> {
  const file = posix.basename(manifest.path);
  const isOwnFile = file === "hatch.toml";
  if (!(isOwnFile || file === "pyproject.toml") || !/\benvs\b/.test(manifest.text)) return [];
  const environments = tableOf(valueAt(parseToml(manifest), isOwnFile ? "/envs" : "/tool/hatch/envs"));
  const path = joinPath(parentOf(manifest.path), "pyproject.toml");
  const project = parseToml({ path, text: (await readManifestText(tree, path)) || "[project]" });

  return Object.keys(environments).map((name) => {
    const lineage = lineageOf(environments, name);
    const valuesOf = (isWanted: (key: string) => boolean): string[] =>
      lineage.flatMap(Object.entries).flatMap(([key, value]) => (isWanted(key) ? stringsIn(value) : []));
    const options = Object.fromEntries(lineage.toReversed().flatMap(Object.entries));
    return {
      name,
      installs: [...valuesOf((key) => INSTALLING.test(key)), ...fromProject(project, options)],
      works: valuesOf((key) => WORKING.includes(key)),
    };
  });
}
