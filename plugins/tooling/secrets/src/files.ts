import { lstatSync, readlinkSync } from "node:fs";
import { posix, resolve } from "node:path";
import { ChantError, messageOf } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { bytesOnDisk, pathFrom } from "chant-host/plugin-kit";
import type { Bytes } from "chant-host/plugin-kit";
import type { Sighting } from "../contract.ts";
import { ignoredCopiesAmong } from "./git/ignored-copies.ts";
import type { Scanner } from "./scanner.ts";

/** A link is judged by where it points, whatever it is called. */
export const LINK_NAME = "link";

export interface FileList {
  readonly dir: string;
  readonly paths: readonly string[];
  /** Stands in for what is on disk. */
  readonly contents?: ReadonlyMap<string, Buffer>;
}

function readEntry(dir: string, path: string): { isLink: boolean; content: Bytes } {
  const file = resolve(dir, path);
  try {
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) return { isLink: true, content: readlinkSync(file, "buffer") };
    return { isLink: false, content: stats.isFile() ? bytesOnDisk(file, stats.size) : Buffer.alloc(0) };
  } catch (error) {
    throw new ChantError("file-unreadable", `${path} can't be read: ${messageOf(error)}`, {
      remedy: "Check its name and its permissions.",
    });
  }
}

/** The secrets of each file that has any. */
export async function scanFiles(
  plugin: Plugin,
  scanner: Scanner,
  { dir, paths, contents }: FileList,
): Promise<Map<string, [Sighting, ...Sighting[]]>> {
  const repository = plugin.git.find(dir);
  // A file's directories say how to read it, so it is always named from the git root.
  const prefix = repository ? pathFrom(repository.root, dir) : ".";
  const nameOf = (path: string): string => posix.join(prefix, path);
  const copies = repository && (await ignoredCopiesAmong(repository, paths.map(nameOf)));
  const found = new Map<string, [Sighting, ...Sighting[]]>();
  for (const path of paths) {
    const given = contents?.get(path);
    const { isLink, content } = given ? { isLink: false, content: given } : readEntry(dir, path);
    const name = nameOf(path);
    const [first, ...rest] = await scanner.scan(isLink ? LINK_NAME : name, content, copies?.has(name));
    if (first) found.set(path, [first, ...rest]);
  }
  return found;
}
