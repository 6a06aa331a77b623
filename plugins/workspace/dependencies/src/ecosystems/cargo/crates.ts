import type { JsonObject, Tree } from "chant-host/plugin";
import { joinPath, oncePer } from "chant-host/plugin-kit";
import type { Need, Package, PackageManifest, Reading } from "../../../contract.ts";
import { parentOf, resolveFrom } from "../../files/paths.ts";
import { attempt, nearestAbove, readEachLater, unreadable } from "../../formats/readings.ts";
import { tableOf, textOf, textsOf } from "../../formats/tables.ts";
import { parseToml } from "../../formats/toml.ts";
import { dependenciesOf } from "./manifest.ts";
import { readPatches } from "./patches.ts";
import type { Patches } from "./patches.ts";

/** With the files that Cargo takes where the workspace names none. */
const INHERITED_PATHS = { readme: ["README.md", "README.txt", "README"], "license-file": [] };
const TARGETS = ["lib", "bin", "test", "bench", "example"];

/** The manifest that a crate inherits from, which for a crate in no workspace is its own. */
interface Root {
  readonly dir: string;
  readonly manifest: JsonObject;
}

/** A crate that is asked for by version is a registry's, unless it is patched. */
function needsOf(file: PackageManifest, manifest: JsonObject, root: Root, patches: Patches): Need[] {
  const inheritable = tableOf(tableOf(root.manifest.workspace).dependencies);
  return dependenciesOf(manifest).flatMap(({ section, key, written }) => {
    const inherits = written.workspace === true;
    if (inherits && !Object.hasOwn(inheritable, key))
      throw unreadable(file, `no readable workspace has the dependency ${key}`, [section, key]);
    const dependency = inherits ? tableOf(inheritable[key]) : written;
    const path = textOf(dependency.path);
    const target =
      path === null
        ? patches.byName.get(textOf(dependency.package) ?? key)
        : joinPath(inherits ? root.dir : parentOf(file.path), path);
    return target === undefined
      ? []
      : [{ target: `/${target}`, development: section.startsWith("dev"), at: [section, key] }];
  });
}

/** A path that a crate inherits is from the root of its workspace. */
function inheritedFiles(crate: JsonObject, root: Root): Need[] {
  const inheritable = tableOf(tableOf(root.manifest.workspace).package);
  return Object.entries(INHERITED_PATHS).flatMap(([key, defaults]) => {
    if (tableOf(crate[key]).workspace !== true) return [];
    const written = textOf(inheritable[key]);
    const paths = written === null ? defaults : [written];
    return paths.map((path) => ({ target: `/${joinPath(root.dir, path)}`, at: [key] }));
  });
}

/** The first file of a target may stand outside its crate, and then its modules stand beside it. */
function outsideSources(manifest: JsonObject, crate: JsonObject): Need[] {
  const targets = TARGETS.flatMap((kind) => [manifest[kind]].flat());
  const paths = textsOf([crate.build, ...targets.map((target) => tableOf(target).path)]);
  return paths
    .filter((path) => path.startsWith("../"))
    .map((path) => ({ target: parentOf(path), at: [path] }));
}

function gathersOf({ workspace }: JsonObject): Package["gathers"] {
  if (workspace === undefined) return undefined;
  const { members, exclude } = tableOf(workspace);
  const named = new Set(textsOf(members));
  // To be named is to be a member, even below an excluded directory.
  const excluded = textsOf(exclude).filter((path) => ![...named].some((member) => member.startsWith(path)));
  return { label: "the Cargo workspace", globs: [...named, ...excluded.map((path) => `!${path}`)] };
}

function describe(file: PackageManifest, manifest: JsonObject, root: Root, patches: Patches): Package {
  const crate = tableOf(manifest.package ?? manifest.project);
  const name = textOf(crate.name);
  if (name === null && manifest.workspace === undefined)
    throw unreadable(file, "it has no [package] and no [workspace]");
  const indirect = patches.indirect.get(name ?? "") ?? [];
  return {
    name,
    needsNames: [],
    needsPaths: [
      ...needsOf(file, manifest, root, patches),
      ...indirect.map((path) => ({ target: `/${path}`, development: true, at: 0 })),
    ],
    inputs: [...inheritedFiles(crate, root), ...outsideSources(manifest, crate)],
    // A workspace's table is its crates' to use.
    mentions: name === null ? [] : undefined,
    gathers: gathersOf(manifest),
    codeless: name === null,
  };
}

export default function readCrates(files: readonly PackageManifest[], tree: Tree): Promise<Reading[]> {
  const parsed = new Map(files.map((file) => [file, attempt(() => parseToml(file))]));
  const roots = new Map<string, Root>();
  for (const [{ path }, manifest] of parsed) {
    const dir = parentOf(path);
    if (!(manifest instanceof Error) && manifest.workspace !== undefined) roots.set(dir, { dir, manifest });
  }
  const patchesOf = oncePer((root: Root) => readPatches(tree, root.dir, root.manifest));

  return readEachLater(files, async (file) => {
    const manifest = parsed.get(file) ?? {};
    if (manifest instanceof Error) return manifest;
    const named = textOf(tableOf(manifest.package).workspace);
    const found = named === null ? nearestAbove(roots, file.path) : roots.get(resolveFrom(file.path, named));
    const root = found ?? { dir: parentOf(file.path), manifest };
    return describe(file, manifest, root, await patchesOf(root));
  });
}
