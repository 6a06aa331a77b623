import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { withLineEndings } from "@chant-host/lib/line-endings";
import { filesAt, obstaclesTo } from "@chant-host/lib/obstacles";
import { compareText, someOf } from "@chant-host/lib/text";
import { ChantError, jsonService } from "chant-host/plugin";
import type { Plugin, Tree } from "chant-host/plugin";
import type { ExportManifest } from "../contract.ts";
import { hashOf, hashOnDisk } from "./files.ts";
import type { ExportFiles } from "./files.ts";

export const MANIFEST = ".chant/export.json";
/** New files are gathered here, so that a failure to copy one changes nothing. */
export const STAGING = ".chant/export-staging";

/** They don't make a target less than empty. */
const PLACEHOLDERS = /^(\.git|\.gitkeep|\.chant\/export-staging)(\/|$)/;
const MAX_TEXT_BYTES = 16 * 1024 * 1024;
const OWNER_EXECUTES = 0o100;

/** Paths from the target's root. */
export interface Plan {
  readonly write: readonly string[];
  readonly remove: readonly string[];
}

export interface Sides {
  readonly hostRoot: string;
  readonly target: Tree;
}

/** A checkout may have converted its line endings, which is no edit. */
function isAsExported(file: string, hash: string | null, exported: string | undefined): boolean {
  if (exported === undefined || hash === exported) return exported !== undefined;
  const stats = lstatSync(file);
  if (!stats.isFile() || stats.size > MAX_TEXT_BYTES) return false;
  const content = readFileSync(file);
  return (["\n", "\r\n"] as const).some((ending) => hashOf(withLineEndings(content, ending)) === exported);
}

function hasSameMode({ hostRoot, target }: Sides, path: string): boolean {
  const [host, copy] = [hostRoot, target.root].map((root) =>
    lstatSync(join(root, path), { throwIfNoEntry: false }),
  );
  if (!host || !copy) return true;
  return host.isSymbolicLink() === copy.isSymbolicLink() && ((host.mode ^ copy.mode) & OWNER_EXECUTES) === 0;
}

function conflict(target: Tree, paths: readonly string[], isFirst: boolean): ChantError {
  const names = someOf(paths.toSorted(compareText));
  const message = isFirst
    ? `${target.root} holds no earlier export, and is not empty: it has ${names}`
    : `the export would destroy ${names} in ${target.root}, which no export wrote as they are`;
  return new ChantError("export-conflict", message, {
    remedy: "Nothing was written. Copy those edits to the members, or move the files away.",
  });
}

/** A file in the target gives way only if the last export wrote it, and nobody has edited it since. */
export async function planWrite(plugin: Plugin, sides: Sides, files: ExportFiles): Promise<Plan> {
  const { target } = sides;
  const options = { code: "export-conflict", validate: await plugin.validator("manifest") };
  const earlier = await (await plugin.resolve(jsonService)).read<ExportManifest>(target, MANIFEST, options);
  const exported = new Map(
    Object.entries(earlier?.value.files ?? {}).map(([path, hashes]) => [path, hashes.export]),
  );
  const present = earlier
    ? obstaclesTo(target.root, [...files.keys(), ...exported.keys(), MANIFEST]).filter(
        (path) => path !== MANIFEST,
      )
    : filesAt(target.root, ".").filter((path) => !PLACEHOLDERS.test(path));

  const current = new Set<string>();
  const edited: string[] = [];
  for (const path of present) {
    const file = join(target.root, path);
    const hash = hashOnDisk(file);
    // This also lets an export that was cut short go on.
    if (hash === files.get(path)?.hash) {
      if (hasSameMode(sides, path)) current.add(path);
    } else if (!isAsExported(file, hash, exported.get(path))) edited.push(path);
  }
  if (edited.length > 0) throw conflict(target, edited, !earlier);
  return {
    write: [...files.keys()].filter((path) => !current.has(path)),
    remove: present.filter((path) => !files.has(path)),
  };
}
