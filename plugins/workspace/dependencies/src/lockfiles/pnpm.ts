import type { JsonObject } from "chant-host/plugin";
import type { LockfileReader, PackageManifest } from "../../contract.ts";
import { tableOf, without } from "../formats/tables.ts";
import { parseYaml } from "../formats/yaml.ts";
import { changedPackages } from "./compare.ts";
import type { Entry, Lock } from "./compare.ts";

const SECTIONS = ["dependencies", "optionalDependencies", "devDependencies"];
/** These only steer resolution, whose outcome the entries show. */
const RESOLVED = [
  "importers",
  "packages",
  "snapshots",
  "catalogs",
  "overrides",
  "time",
  "packageExtensionsChecksum",
  "pnpmfileChecksum",
];

/** Reads versions 5, 6 and 9. From pnpm 11, a first document locks the package manager itself. */
export function pnpmLock(file: PackageManifest): Lock {
  const documents = parseYaml(file);
  const lock = documents.at(-1) ?? {};
  const packages = tableOf(lock.packages);
  const snapshots = tableOf(lock.snapshots ?? packages);

  function needsOf(holder: JsonObject): Map<string, string> {
    const all = SECTIONS.flatMap((section) => Object.entries(tableOf(holder[section])));
    return new Map(
      all.map(([name, written]) => {
        const version = JSON.stringify(tableOf(written).version ?? written).replaceAll('"', "");
        // An alias has the whole id for its version.
        const ids = [`${name}@${version}`, `/${name}@${version}`, `/${name}/${version}`];
        return [name, ids.find((id) => Object.hasOwn(snapshots, id)) ?? version];
      }),
    );
  }

  const entries = new Map<string, Entry>();
  for (const [id, snapshot] of Object.entries(snapshots).map(
    ([key, value]) => [key, tableOf(value)] as const,
  )) {
    const bare = id.replace(/\(.*/, "");
    const { resolution } = tableOf(packages[id] ?? packages[bare]);
    // The rest of the brackets are its peers, which are among its needs.
    const patch = /^[^(]*\(patch_hash=\w+/.exec(id)?.[0];
    entries.set(id, { label: JSON.stringify([patch ?? bare, resolution]), needs: needsOf(snapshot) });
  }
  const importers = new Map<string, string>();
  for (const [dir, importer] of Object.entries(tableOf(lock.importers))) {
    entries.set(`importer ${dir}`, { label: "", needs: needsOf(tableOf(importer)) });
    importers.set(dir, `importer ${dir}`);
  }
  const unhashed = Number(lock.lockfileVersion) < 6 ? [] : ["patchedDependencies"];
  return {
    entries,
    importers,
    tools: "importer .",
    settings: [documents.slice(0, -1), without(lock, ...RESOLVED, ...unhashed)],
  };
}

export const readPnpmLock: LockfileReader = (change) =>
  changedPackages(change, (text) => pnpmLock({ path: change.path, text }));
