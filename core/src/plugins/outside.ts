import { realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import type { CompiledSchema } from "@chant-host/schemas/compile";
import { ChantError, isJsonObject, MANIFEST_FILE, messageOf } from "chant-host/plugin";
import type { JsonObject, Manifest, Pin, SchemaSource, Tree, WorkspacePlace } from "chant-host/plugin";
import { manifestSchema } from "chant-host:builtins";
import { parseDeclaration } from "../declaration/locate.ts";
import { parseJson, problemError, readSource } from "../json/parse.ts";
import { validatorOf } from "../json/problems.ts";
import { suggest } from "../json/suggest.ts";
import { findPackage, openPin, pinsIn } from "../pins/pins.ts";
import { BUILT_INS } from "./built-in.ts";
import type { KnownPlugin, PluginCode } from "./known-plugin.ts";
import { apiMismatch, manifestProblem } from "./manifest-rules.ts";
import type { SchemaSlot } from "./schema-slots.ts";

const INVALID = "plugin-invalid";
const PACKAGE_NAME = /^(@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/;

/** Where outside plugins are looked for: the host config's directory, and the declaration that may pin them. */
export interface PluginHome {
  readonly tree: Tree;
  readonly place: WorkspacePlace | null;
  /** The same directory in the checkout whose `node_modules` to use, if that is another one. */
  readonly installed?: Tree;
}

export function isPathKey(key: string): boolean {
  return key.startsWith("./");
}

function pathOf(key: string): string {
  return posix.join(key, ".");
}

function notFound(key: string, reason: string, remedy: string): ChantError {
  return new ChantError("plugin-not-found", `plugin "${key}" ${reason}`, { remedy });
}

function findFiles(key: string, home: PluginHome): Tree {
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

function covers(pin: Pin, key: string): boolean {
  if (!isPathKey(key)) return pin.package === key;
  const path = pathOf(key);
  return (
    pin.path !== null &&
    (pin.path === "." || `${path}/`.startsWith(`${pin.path}/`) || pin.path.startsWith(`${path}/`))
  );
}

async function verifyPin(key: string, { place, installed }: PluginHome): Promise<void> {
  if (!place) return;
  for (const pin of pinsIn((await parseDeclaration(place)).value).filter((candidate) =>
    covers(candidate, key),
  )) {
    try {
      if (pin.path === null) await openPin(installed ?? place.tree, pin);
      else if (pin.integrity)
        await (await import("../pins/integrity.ts")).verifyIntegrity(place.tree, pin.path, pin.integrity);
    } catch (error) {
      const { message, remedy } = error as ChantError;
      throw new ChantError("plugin-pin-mismatch", `plugin "${key}" was not loaded: ${message}`, {
        remedy: remedy ?? undefined,
      });
    }
  }
}

async function importEntry(
  key: string,
  files: Tree,
  entry: string | undefined,
  home: PluginHome,
): Promise<PluginCode> {
  // Node runs no TypeScript from a package.
  if (isPathKey(key) || /\.m?ts$/.test(entry ?? "")) {
    const installedFrom = isPathKey(key)
      ? join((home.installed ?? home.tree).root, key)
      : realpathSync(files.root);
    return (await import("./path-plugin.ts")).importPathPlugin(files, entry, installedFrom);
  }
  const module =
    entry && ((await import(pathToFileURL(join(files.root, entry)).href)) as { default: unknown });
  return { definition: module ? module.default : null, directory: files.root };
}

/** Reads the manifest of a plugin that the host config names. */
export async function readOutsidePlugin(key: string, home: PluginHome): Promise<KnownPlugin> {
  const files = findFiles(key, home);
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
  const manifest = document.value;
  const problem = validatorOf((await manifestSchema()).default)(manifest)[0] ?? manifestProblem(manifest);
  if (problem)
    throw problemError(INVALID, document, { ...problem, message: `plugin "${key}": ${problem.message}` });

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
    verifyPin: () => verifyPin(key, home),
    async load() {
      await verifyPin(key, home);
      return importEntry(key, files, manifest.entry, home);
    },
  };
}
