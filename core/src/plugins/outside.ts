import { posix } from "node:path";
import type { CompiledSchema } from "@chant-host/schemas/compile";
import { ChantError, isJsonObject, MANIFEST_FILE, messageOf } from "chant-host/plugin";
import type { JsonObject, Manifest, SchemaSource, TapManifest, Tree } from "chant-host/plugin";
import { manifestSchema } from "chant-host:builtins";
import type { Home } from "../config/home.ts";
import { parseJson, problemError, readSource } from "../json/parse.ts";
import { validatorOf } from "../json/problems.ts";
import { suggest } from "../json/suggest.ts";
import { findPackage } from "../pins/pins.ts";
import { verifyPinsOf } from "../pins/verify.ts";
import { BUILT_INS } from "./built-in.ts";
import type { KnownPlugin } from "./known-plugin.ts";
import { requireLinkedAsAtBase } from "./linked-packages.ts";
import { apiMismatch, manifestProblem } from "./manifest-rules.ts";
import { openCode } from "./outside-code.ts";
import type { SchemaSlot } from "./schema-slots.ts";

const INVALID = "plugin-invalid";
const PACKAGE_NAME = /^(@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/;

export function isPathKey(key: string): boolean {
  return key.startsWith("./");
}

function pathOf(key: string): string {
  return posix.join(key, ".");
}

function notFound(key: string, reason: string, remedy: string): ChantError {
  return new ChantError("plugin-not-found", `plugin "${key}" ${reason}`, { remedy });
}

function findFiles(key: string, home: Home): Tree {
  if (isPathKey(key) && !pathOf(key).startsWith("..")) return home.tree.subtree(pathOf(key));
  if (!PACKAGE_NAME.test(key)) {
    throw notFound(
      key,
      "is no built-in, package name or path",
      "A path starts with ./ and stays inside the workspace.",
    );
  }
  const installed = findPackage((home.installed ?? home.tree).root, key);
  if (installed) return installed;
  const install = `Run \`npm install --save-dev ${key}\`, or take it out of the host config.`;
  throw notFound(
    key,
    "is not built in, and is not installed",
    suggest(
      key,
      BUILT_INS.map(({ key: id }) => id),
      install,
    ),
  );
}

function withLongTaps(manifest: Manifest): Manifest {
  const taps = manifest.taps?.map((tap: TapManifest | string) =>
    typeof tap === "string" ? { hook: tap } : tap,
  );
  return taps ? Object.freeze({ ...manifest, taps }) : manifest;
}

/** Reads the manifest of a plugin that the host config names. `given` has its files, if a preset found them. */
export async function readOutsidePlugin(key: string, home: Home, given?: Tree): Promise<KnownPlugin> {
  const files = given ?? findFiles(key, home);
  if (!isPathKey(key)) await requireLinkedAsAtBase([files], home);
  const shown = (file: string): string => posix.join(isPathKey(key) ? key : `node_modules/${key}`, file);
  const read = async (file: string): Promise<string | null> => readSource(files, file, INVALID);

  const text = await read(MANIFEST_FILE);
  if (text === null)
    throw notFound(
      key,
      `has no ${MANIFEST_FILE}`,
      "Check the name. Kinds and classes are pinned in the declaration instead.",
    );
  const document = parseJson<Manifest>(shown(MANIFEST_FILE), text, { code: INVALID });
  // A manifest for another API version may have another shape, so its range is judged first.
  const mismatch = await apiMismatch(key, document);
  if (mismatch) throw mismatch;
  const problem =
    validatorOf((await manifestSchema()).default)(document.value)[0] ?? manifestProblem(document.value);
  if (problem)
    throw problemError(INVALID, document, { ...problem, message: `plugin "${key}": ${problem.message}` });

  const manifest = withLongTaps(document.value);

  const packageText = await read("package.json");
  const packageJson = packageText && parseJson(shown("package.json"), packageText, { code: INVALID }).value;

  async function schemaJson(source: SchemaSource): Promise<JsonObject> {
    if (typeof source !== "string") return source;
    const schemaText = await read(source);
    if (schemaText !== null) return parseJson<JsonObject>(shown(source), schemaText, { code: INVALID }).value;
    throw new ChantError(INVALID, `plugin "${key}" lacks its schema ${source}`, {
      remedy: "Add the file, or correct the manifest.",
    });
  }

  async function compile(slot: SchemaSlot): Promise<CompiledSchema> {
    const [{ compileSchema }, schema] = await Promise.all([
      import("@chant-host/schemas/compile"),
      schemaJson(slot.source),
    ]);
    try {
      return compileSchema(slot.use, schema);
    } catch (error) {
      const message = `plugin "${key}" has a schema (${slot.id}) that does not compile: ${messageOf(error)}`;
      throw new ChantError(INVALID, message, { remedy: "Correct the schema." });
    }
  }

  const compiled = new Map<string, Promise<CompiledSchema>>();
  return {
    key,
    source: isPathKey(key) ? "path" : "package",
    version:
      isJsonObject(packageJson) && typeof packageJson.version === "string" ? packageJson.version : "0.0.0",
    manifest,
    schemaJson,
    schema(slot) {
      const schema = compiled.get(slot.id) ?? compile(slot);
      compiled.set(slot.id, schema);
      return schema;
    },
    verifyPin: () => verifyPinsOf(key, home),
    async load() {
      await verifyPinsOf(key, home);
      return openCode(key, files, manifest, home);
    },
  };
}
