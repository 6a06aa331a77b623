import { parseSyml } from "@yarnpkg/parsers";
import { messageOf } from "chant-host/plugin";
import type { JsonObject } from "chant-host/plugin";
import { groupBy, parseJson } from "chant-host/plugin-kit";
import type { LockedPackage, LockfileReader, PackageManifest } from "../../contract.ts";
import { SECTIONS } from "../ecosystems/npm/specifiers.ts";
import { unreadable } from "../formats/readings.ts";
import { tableOf, textOf } from "../formats/tables.ts";
import { changedPackages } from "./compare.ts";
import type { Entry, Lock } from "./compare.ts";
import { LINK } from "./indirect.ts";

function parse({ path, text }: PackageManifest): JsonObject {
  try {
    return parseSyml(text);
  } catch (error) {
    throw unreadable({ path, text }, messageOf(error));
  }
}

function nameOf(descriptor: string): string {
  return descriptor.slice(0, descriptor.indexOf("@", 1));
}

/** Yarn 1 locks no workspace, so there the manifests say what each asks for. */
export function yarnLock(file: PackageManifest, packages: readonly LockedPackage[]): Lock {
  const lock = parse(file);
  const ownDirs = new Map(packages.map(({ name, dir }) => [name, dir]));
  const locked = Object.entries(lock)
    .filter(([id]) => id !== "__metadata")
    .map(([id, value]) => ({ id, found: tableOf(value) }));
  const ids = new Map(
    locked.flatMap(({ id }) => id.split(/, */).map((descriptor) => [descriptor, id] as const)),
  );
  const byName = groupBy(locked, ({ id }) => nameOf(id));
  const dirOf = (found: JsonObject): string | undefined =>
    /^@?[^@]+@workspace:(.*)/.exec(textOf(found.resolution) ?? "")?.[1];

  /** A resolution or a catalog hides which entry is meant, so then every entry of that name counts. Patches always do. */
  function needsOf(holder: JsonObject): Map<string, string> {
    const needs = new Map<string, string>();
    const sections = SECTIONS.filter((section) => section !== "peerDependencies");
    for (const [name, range] of sections.flatMap((section) => Object.entries(tableOf(holder[section])))) {
      const exact = ids.get(`${name}@${textOf(range)}`) ?? ids.get(`${name}@npm:${textOf(range)}`);
      const meant = (byName.get(name) ?? []).filter(
        ({ id }) => exact === undefined || id === exact || id.includes("@patch:"),
      );
      for (const [index, { id, found }] of meant.entries()) {
        const dir = dirOf(found);
        needs.set(`${name} ${index}`, dir === undefined ? id : LINK + dir);
      }
    }
    return needs;
  }

  /** A peer has no entry, nor has a workspace under Yarn 1. Node then finds the repository's package of that name. */
  function needsOfInstalled(found: JsonObject): Map<string, string> {
    const needs = needsOf(found);
    for (const name of SECTIONS.flatMap((section) => Object.keys(tableOf(found[section])))) {
      if (ownDirs.has(name) && !needs.has(`${name} 0`)) needs.set(name, `${LINK}${ownDirs.get(name)}`);
    }
    return needs;
  }

  const entries = new Map<string, Entry>();
  const importers = new Map<string, string>();
  const addImporter = (dir: string, holder: JsonObject): void => {
    entries.set(`importer ${dir}`, { label: "", needs: needsOf(holder) });
    importers.set(dir, `importer ${dir}`);
  };
  for (const { id, found } of locked) {
    const dir = dirOf(found);
    const label = JSON.stringify([
      found.version,
      found.resolution ?? found.resolved,
      found.checksum ?? found.integrity,
    ]);
    if (dir === undefined) entries.set(id, { label, needs: needsOfInstalled(found) });
    else addImporter(dir, found);
  }
  const manifests = lock.__metadata
    ? []
    : packages.filter(({ manifest }) => manifest.path.endsWith("package.json"));
  for (const { dir, manifest } of manifests) addImporter(dir, tableOf(parseJson(manifest.text)));
  return { entries, importers, tools: "importer .", settings: lock.__metadata };
}

export const readYarnLock: LockfileReader = (change) =>
  changedPackages(change, (text) => yarnLock({ path: change.path, text }, change.packages));
