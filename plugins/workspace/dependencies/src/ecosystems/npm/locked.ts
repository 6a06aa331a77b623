import type { ChantError, JsonService, Tree } from "chant-host/plugin";
import { isWithin, joinPath } from "chant-host/plugin-kit";
import type { LockedPackage, Package, PackageManifest } from "../../../contract.ts";
import { below, parentOf } from "../../files/paths.ts";
import { parseJsonObject } from "../../formats/json.ts";
import { asDoubt } from "../../graph/ecosystems.ts";
import type { Lock } from "../../lockfiles/compare.ts";
import { LINK, usedThroughInstalled } from "../../lockfiles/indirect.ts";

type Described = Package | ChantError;

interface Format {
  /** Whether an installed package may use one of the repository's. Few do, and a lockfile is slow to parse. */
  mayLink(text: string, packages: () => readonly LockedPackage[]): boolean;
  read(file: PackageManifest, packages: readonly LockedPackage[], json: JsonService): Promise<Lock>;
}

const YARN_NEED = /^ {4}"?([^\s":]+)/gm;

const NPM: Format = {
  mayLink: (text) => /"link":\s*true/.test(text),
  read: async (file, _packages, json) =>
    (await import("../../lockfiles/npm.ts")).npmLock(parseJsonObject(json, file)),
};

const FORMATS: Readonly<Record<string, Format>> = {
  "package-lock.json": NPM,
  "npm-shrinkwrap.json": NPM,
  "pnpm-lock.yaml": {
    mayLink(text) {
      const installed = text.lastIndexOf("\npackages:");
      return installed >= 0 && text.includes(` ${LINK}`, installed);
    },
    read: async (file) => (await import("../../lockfiles/pnpm.ts")).pnpmLock(file),
  },
  "yarn.lock": {
    mayLink(text, packages) {
      const names = new Set(packages().map(({ name }) => name));
      const installed = text.split(/\n\r?\n/).filter((entry) => !entry.includes("@workspace:"));
      return [...installed.join("\n").matchAll(YARN_NEED)].some(([, name = ""]) => names.has(name));
    },
    read: async (file, packages) => (await import("../../lockfiles/yarn.ts")).yarnLock(file, packages),
  },
  "bun.lock": {
    mayLink: (text) => text.includes("@workspace:"),
    read: async (file, _packages, json) =>
      (await import("../../lockfiles/bun.ts")).bunLock(parseJsonObject(json, file, true)),
  },
};

/** Each link of a lock, with the directory that it leads to. */
function linksIn({ entries }: Lock, root: string): Map<string, string> {
  const ids = [...entries.values()].flatMap(({ needs }) => [...needs.values()]);
  const links = ids.filter((id) => id.startsWith(LINK));
  return new Map(links.map((id) => [id, joinPath(root, id.slice(LINK.length))]));
}

/** Adds what only the lockfile of a workspace says: the packages that each one uses by way of a registry's. */
export async function withLockedNeeds(
  json: JsonService,
  tree: Tree,
  manifests: readonly PackageManifest[],
  described: readonly Described[],
): Promise<Described[]> {
  const readings = [...described];
  const roots = manifests.filter((_manifest, index) => (described[index] as Partial<Package>).gathers);

  function packagesIn(root: string): (LockedPackage & { index: number })[] {
    return manifests.flatMap((manifest, index) => {
      const found = described[index] as Described;
      if (found instanceof Error || !isWithin(manifest.path, root)) return [];
      return [{ dir: below(root, parentOf(manifest.path)), name: found.name, manifest, index }];
    });
  }

  async function addNeeds(root: string, path: string, format: Format): Promise<void> {
    const text = await tree.readText(path);
    if (text === null || !format.mayLink(text, () => packagesIn(root))) return;
    const source = { path, text };
    const packages = packagesIn(root);
    const lock = await format.read(source, packages, json);
    const used = usedThroughInstalled(lock, linksIn(lock, root));
    for (const { dir, index } of packages) {
      const found = readings[index] as Package;
      // A plugin's peer often uses that plugin, and that is no cycle to report.
      const needs = (used.get(dir) ?? []).map((to) => ({
        target: `/${to}`,
        development: true,
        source,
        at: [dir],
      }));
      readings[index] = { ...found, needsPaths: [...found.needsPaths, ...needs] };
    }
  }

  for (const root of new Set(roots.map(({ path }) => parentOf(path)))) {
    for (const [name, format] of Object.entries(FORMATS)) {
      await addNeeds(root, joinPath(root, name), format).catch((error: unknown) => {
        const doubts = [asDoubt(error)];
        for (const { index } of packagesIn(root))
          readings[index] = { ...(readings[index] as Package), doubts };
      });
    }
  }
  return readings;
}
