import type { JsonObject, Tree } from "chant-host/plugin";
import { joinPath, readManifestText, selfAndAncestors } from "chant-host/plugin-kit";
import { tableOf, textOf } from "../../formats/tables.ts";
import { parseToml } from "../../formats/toml.ts";
import { cargoLock } from "../../lockfiles/cargo.ts";
import { usedThroughInstalled } from "../../lockfiles/indirect.ts";

/** The crates of a workspace that stand in for a registry's. Paths are from the tree's root. */
export interface Patches {
  readonly byName: ReadonlyMap<string, string>;
  /** By a crate's name, the patched crates that it reaches by way of a registry's. */
  readonly indirect: ReadonlyMap<string, readonly string[]>;
}

function patchesIn(dir: string, settings: JsonObject): [name: string, path: string][] {
  const tables = [...Object.values(tableOf(settings.patch)), settings.replace];
  return tables.flatMap((table) =>
    Object.entries(tableOf(table)).flatMap(([key, written]): [string, string][] => {
      const { path, package: name } = tableOf(written);
      return typeof path === "string"
        ? [[textOf(name) ?? key.replace(/[:@].*/, ""), joinPath(dir, path)]]
        : [];
    }),
  );
}

function indirectUsers(lockfile: string, text: string, byName: Patches["byName"]): Patches["indirect"] {
  const lock = cargoLock(lockfile, text);
  const patched = new Map<string, string>();
  for (const [name, path] of byName) patched.set(lock.importers.get(name) ?? "", path);
  return usedThroughInstalled(lock, patched);
}

export async function readPatches(tree: Tree, dir: string, root: JsonObject): Promise<Patches> {
  const patches = patchesIn(dir, root);
  for (const above of [...selfAndAncestors(dir)]
    .reverse()
    .filter((parent) => tree.typeOf(joinPath(parent, ".cargo")))) {
    for (const path of [".cargo/config.toml", ".cargo/config"].map((name) => joinPath(above, name))) {
      const text = await readManifestText(tree, path);
      if (text !== null) patches.push(...patchesIn(above, parseToml({ path, text })));
    }
  }
  const byName = new Map(patches);
  const lockfile = joinPath(dir, "Cargo.lock");
  const text = byName.size > 0 ? await tree.readText(lockfile) : null;
  return { byName, indirect: text === null ? new Map() : indirectUsers(lockfile, text, byName) };
}
