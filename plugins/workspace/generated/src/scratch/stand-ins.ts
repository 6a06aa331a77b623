import { existsSync, lutimesSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import type { Stats } from "node:fs";
import { basename, join } from "node:path";
import { entriesAt, namesIn, remove, statOf } from "../safety/files.ts";

const MAX_ENTRIES = 1000;
const MAX_BYTES = 16 * 1024 * 1024;

/** It looks no further than it must. */
export function isLarge(path: string): boolean {
  let [entries, bytes] = [0, 0];
  for (const { stats } of entriesAt(path)) {
    entries += 1;
    if (!stats.isDirectory()) bytes += stats.size;
    if (entries > MAX_ENTRIES || bytes > MAX_BYTES) return true;
  }
  return false;
}

export function isInstall(path: string): boolean {
  return basename(path) === "node_modules" || existsSync(join(path, "pyvenv.cfg"));
}

/** Linux notes an access, even under `relatime`, if the last one is older than the last change. */
function clearAccessTime(path: string): void {
  lutimesSync(path, 0, new Date());
}

function timesOf(path: string): string {
  const stats = statOf(path);
  return `${stats?.atimeMs} ${stats?.ctimeMs}`;
}

/** Whether the file system of this directory notes that a link was followed. */
export function notesAccess(dir: string): boolean {
  const link = join(dir, ".chant-access");
  symlinkSync(".chant-nothing", link);
  clearAccessTime(link);
  const before = timesOf(link);
  existsSync(link);
  const isNoted = timesOf(link) !== before;
  remove(link);
  return isNoted;
}

/**
 * Puts something cheap in the place of a large file or directory: a sparse file, or a directory of links that
 * lead nowhere. The function that it gives tells whether any of that has been read, followed or changed.
 */
export function makeStandIn(original: string, stats: Stats, copy: string): () => boolean {
  const links = stats.isDirectory() ? namesIn(original).map((name) => join(copy, name)) : [];
  if (stats.isDirectory()) mkdirSync(copy);
  else {
    writeFileSync(copy, "", { mode: stats.mode | 0o600 });
    truncateSync(copy, stats.size);
  }
  // A link to itself can be neither read nor written through.
  for (const link of links) symlinkSync(basename(link), link);

  const parts = [copy, ...links];
  parts.forEach(clearAccessTime);
  const before = parts.map(timesOf);
  return () => parts.some((part, index) => timesOf(part) !== before[index]);
}
