import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  statSync,
} from "node:fs";
import type { Dirent } from "node:fs";
import { resolve } from "node:path";
import { isChantError } from "chant-host/plugin";
import type { EntryType, ReadOptions, Tree, TreeEntry } from "chant-host/plugin";
import { decode, refuseIfTooLarge, unreadable } from "./reading.ts";

const ABSENT = new Set(["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"]);

/** Most files fit in here. Each read is over before the next starts. */
const scratch = Buffer.allocUnsafeSlow(64 * 1024);

/** Reads a small file into `scratch` and gives its size, which spares asking for it. 0 stands for anything else. */
function readIfSmall(descriptor: number): number {
  try {
    // A pipe refuses a read at a position, and a device fills the buffer or gives nothing.
    const size = readSync(descriptor, scratch, 0, scratch.length, 0);
    return size < scratch.length && readSync(descriptor, scratch, size, 1, size) === 0 ? size : 0;
  } catch {
    return 0;
  }
}

function entryOf(dirent: Dirent): TreeEntry {
  const { name } = dirent;
  if (dirent.isDirectory()) return { name, type: "directory" };
  return { name, type: dirent.isSymbolicLink() ? "symlink" : "file" };
}

/** The calls are synchronous, because on cached files that is several times faster than the thread pool. */
export class WorkingTree implements Tree {
  readonly root: string;
  readonly commit = null;

  constructor(root: string) {
    this.root = root;
    Object.freeze(this);
  }

  typeOf(path: string): EntryType | null {
    try {
      const stats = statSync(`${this.root}/${path}`, { throwIfNoEntry: false });
      if (!stats) return null;
      return stats.isDirectory() ? "directory" : "file";
    } catch {
      return null;
    }
  }

  list(path: string): readonly TreeEntry[] {
    try {
      return readdirSync(`${this.root}/${path}`, { withFileTypes: true }).map(entryOf);
    } catch {
      return [];
    }
  }

  async readBytes(path: string, options?: ReadOptions): Promise<Buffer | null> {
    return this.#read(path, options, (bytes, size) =>
      bytes === scratch ? Buffer.from(bytes.subarray(0, size)) : bytes,
    );
  }

  async readText(path: string, options?: ReadOptions): Promise<string | null> {
    // This is much faster than a strict decoder, but it puts U+FFFD in place of bad bytes.
    const text = this.#read(path, options, (bytes, size) => bytes.toString("utf8", 0, size));
    if (text?.includes("\uFFFD")) return decode(path, await this.readBytes(path, options));
    return text?.startsWith("\uFEFF") ? text.slice(1) : text;
  }

  subtree(path: string): Tree {
    return new WorkingTree(resolve(this.root, path));
  }

  #read<Content>(
    path: string,
    options: ReadOptions | undefined,
    take: (bytes: Buffer, size: number) => Content,
  ): Content | null {
    let descriptor: number | undefined;
    try {
      // Without O_NONBLOCK, opening a named pipe would wait for ever.
      descriptor = openSync(`${this.root}/${path}`, constants.O_RDONLY | constants.O_NONBLOCK);
      const size = readIfSmall(descriptor);
      if (size > 0 && size <= (options?.maxBytes ?? size)) return take(scratch, size);
      const stats = fstatSync(descriptor);
      if (!stats.isFile()) throw unreadable(path, "it is not a regular file");
      refuseIfTooLarge(path, stats.size, options);
      const bytes = readFileSync(descriptor);
      return take(bytes, bytes.length);
    } catch (error) {
      if (isChantError(error)) throw error;
      const code = String((error as NodeJS.ErrnoException).code);
      if (ABSENT.has(code)) return null;
      throw unreadable(path, code === "EACCES" ? "permission denied" : code);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}
