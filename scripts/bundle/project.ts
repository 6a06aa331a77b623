import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compileSchema } from "@chant-host/schemas/compile";
import type { Schema } from "@chant-host/schemas/prepare";
import { MANIFEST_FILE } from "chant-host/plugin";
import type { Manifest, SchemaSource } from "chant-host/plugin";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export interface BuiltInSource {
  /** From the repository root. */
  readonly directory: string;
  readonly manifest: Manifest;
}

export function readJson<Value = Schema>(...path: string[]): Value {
  return JSON.parse(readFileSync(join(ROOT, ...path), "utf8")) as Value;
}

export const rootPackage = readJson<{ version: string; dependencies: Record<string, string> }>(
  "package.json",
);

export function schemaOf(builtIn: BuiltInSource, source: SchemaSource): Schema {
  return typeof source === "string" ? readJson(builtIn.directory, source) : source;
}

/** Built-in manifests are validated here, so that the host needn't at every start. */
export function readBuiltIns(): BuiltInSource[] {
  const { validate } = compileSchema("document", readJson("schemas/plugin-manifest.schema.json"));
  return readJson<string[]>("plugins/builtins.json").map((folder) => {
    const directory = `plugins/${folder}`;
    const manifest = readJson<Manifest>(directory, MANIFEST_FILE);
    if (validate(manifest)) return { directory, manifest };
    const problems = validate.errors?.map(
      (error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`,
    );
    throw new Error(`${directory}/${MANIFEST_FILE}: ${problems?.join("; ")}`);
  });
}

/** Each `contract.ts`, and the files that a package's `bundleEntries` wants at `dist/<name>.js`. */
export function extraEntries(builtIns: readonly BuiltInSource[]): Record<string, string> {
  const entries: Record<string, string> = {};
  for (const { directory, manifest } of builtIns) {
    const has = (file: string): boolean => existsSync(join(ROOT, directory, file));
    if (has("contract.ts")) entries[`contracts/${manifest.id}`] = `${directory}/contract.ts`;
    if (!has("package.json")) continue;
    const { bundleEntries = {} } = readJson<{ bundleEntries?: Record<string, string> }>(
      directory,
      "package.json",
    );
    for (const [name, file] of Object.entries(bundleEntries)) entries[name] = join(directory, file);
  }
  return entries;
}
