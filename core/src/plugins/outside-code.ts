import { realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Manifest, Tree } from "chant-host/plugin";
import type { Home } from "../config/home.ts";
import { findPackage } from "../pins/pins.ts";
import { codeFilesOf } from "./declared.ts";
import type { PluginCode } from "./known-plugin.ts";
import { requireLinkedAsAtBase } from "./linked-packages.ts";

/** Node runs no TypeScript from a package, and can't give one the API where chant-host is installed only globally. */
async function runsAsItIs(files: Tree, sources: readonly string[]): Promise<boolean> {
  if (sources.some((source) => /\.[cm]?ts$/.test(source))) return false;
  if (findPackage(realpathSync(files.root), "chant-host")) return true;
  const contents = await Promise.all(["package.json", ...sources].map((file) => files.readBytes(file)));
  return !contents.some((content) => content?.includes("chant-host"));
}

/** A path plugin is always bundled, since it may be at a revision, or be edited while a host lives. */
export async function openCode(
  key: string,
  files: Tree,
  manifest: Manifest,
  home: Home,
): Promise<PluginCode> {
  const codeFiles = codeFilesOf(manifest);
  const isPath = key.startsWith("./");
  if (!isPath && (await runsAsItIs(files, [...codeFiles, ...(manifest.modules ?? [])]))) {
    return {
      directory: files.root,
      import: (file) =>
        import(pathToFileURL(join(files.root, file)).href) as Promise<Record<string, unknown>>,
      moduleFile: async (source) => join(files.root, source),
    };
  }
  const { bundlePlugin } = await import("./bundling.ts");
  const installedFrom = isPath ? join((home.installed ?? home.tree).root, key) : realpathSync(files.root);
  return bundlePlugin(files, codeFiles, installedFrom, (names) =>
    requireLinkedAsAtBase(
      names.flatMap((name) => findPackage(installedFrom, name) ?? []),
      home,
    ),
  );
}
