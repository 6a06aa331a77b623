import { lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/** As many links as Linux follows. */
const MAX_LINKS = 40;

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/** Where a write to an absolute path would land. Unlike `realpath`, this works before the file exists. */
export function landingOf(path: string, followed = { links: 0 }): string {
  if (dirname(path) === path) return path;
  const dir = landingOf(dirname(path), followed);
  const entry = join(dir, basename(path));
  if (!isLink(entry) || ++followed.links > MAX_LINKS) return entry;
  return landingOf(resolve(dir, readlinkSync(entry)), followed);
}
