import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Tree } from "chant-host/plugin";
import { build } from "esbuild";
import type { BuildFailure, Plugin as BundlerPlugin } from "esbuild";
import { pathFrom } from "../tree/paths.ts";
import type { PluginCode } from "./known-plugin.ts";

const resolveOwnExport = createRequire(import.meta.url).resolve;

let scratch: string | undefined;

function scratchDirectory(): string {
  if (scratch === undefined) {
    const created = (scratch = realpathSync(mkdtempSync(join(tmpdir(), "chant-plugins-"))));
    process.once("exit", () => rmSync(created, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratch, "plugin-"));
}

/** A plugin at a revision runs from a copy, so that nothing of the working tree stands in for its files. */
async function directoryOf(files: Tree): Promise<string> {
  if (files.commit === null) return realpathSync(files.root);
  const { filesBelow } = await import("../pins/integrity.ts");
  const directory = scratchDirectory();
  for (const file of filesBelow(files, ".")) {
    mkdirSync(dirname(join(directory, file)), { recursive: true });
    writeFileSync(join(directory, file), (await files.readBytes(file)) ?? "");
  }
  return directory;
}

/** `chant-host/...` is this host's own copy, packages stay as installed, and the rest must be the plugin's own files. */
function imports(directory: string, installedFrom: string): BundlerPlugin {
  return {
    name: "imports",
    setup(bundler) {
      bundler.onResolve({ filter: /^chant-host\/(plugin$|contracts\/)/ }, ({ path }) => {
        return { path: pathToFileURL(resolveOwnExport(path)).href, external: true };
      });
      bundler.onResolve({ filter: /^[^./#]/ }, async ({ path, kind, pluginData }) => {
        if (pluginData || kind === "entry-point" || isBuiltin(path)) return undefined;
        const found = await bundler.resolve(path, { kind, resolveDir: installedFrom, pluginData: true });
        if (found.errors.length > 0) return { errors: found.errors };
        return {
          path: kind === "require-call" ? found.path : pathToFileURL(found.path).href,
          external: true,
        };
      });
      bundler.onLoad({ filter: /./ }, ({ path }) => {
        const isOutside = pathFrom(directory, path).startsWith("../");
        return isOutside
          ? { errors: [{ text: "a path plugin can't import a file outside its directory" }] }
          : undefined;
      });
    },
  };
}

function describeFailure(failure: BuildFailure): Error {
  const [first] = failure.errors ?? [];
  if (!first) return failure;
  const where = first.location
    ? `${first.location.file}:${first.location.line}:${first.location.column + 1}: `
    : "";
  return new Error(where + first.text);
}

/** Bundles a TypeScript or JavaScript plugin in memory and imports it, so it needs no build and no install. */
export async function importPathPlugin(
  files: Tree,
  entry: string | undefined,
  installedFrom: string,
): Promise<PluginCode> {
  const directory = await directoryOf(files);
  if (entry === undefined) return { definition: null, directory };
  const url = JSON.stringify(pathToFileURL(join(directory, entry)).href);
  const { outputFiles } = await build({
    entryPoints: [entry],
    absWorkingDir: directory,
    bundle: true,
    write: false,
    format: "esm",
    platform: "node",
    target: "node20",
    conditions: [],
    logLevel: "silent",
    // A tsconfig.json above the plugin is not covered by its pin, so none is read.
    tsconfigRaw: "{}",
    define: { "import.meta.url": url },
    banner: { js: `const require = process.getBuiltinModule("node:module").createRequire(${url});` },
    footer: { js: `//# sourceURL=${JSON.parse(url)}` },
    plugins: [imports(directory, installedFrom)],
  }).catch((failure: BuildFailure) => Promise.reject(describeFailure(failure)));

  const code = Buffer.from(outputFiles[0]?.contents ?? []).toString("base64");
  const module = (await import(`data:text/javascript;base64,${code}`)) as { default: unknown };
  return { definition: module.default, directory };
}
