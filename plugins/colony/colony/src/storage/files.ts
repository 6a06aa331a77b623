import { closeSync, fsyncSync, mkdirSync, openSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";

const FILES_AT_ONCE = 64;

export interface NewFile {
  readonly path: string;
  readonly content: string | Buffer;
  readonly mode?: number;
}

/** Files that are synced together share the disk's commits. No write is still under way when this fails. */
export async function writeDurably(files: readonly NewFile[]): Promise<void> {
  for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
    const writes = files.slice(start, start + FILES_AT_ONCE).map(async ({ path, content, mode }) => {
      mkdirSync(dirname(path), { recursive: true });
      await writeFile(path, content, { mode, flush: true });
    });
    await Promise.allSettled(writes);
    await Promise.all(writes);
  }
}

/** A rename outlasts a power cut only once its directory is synced. Windows can't open one. */
export function syncDirectory(path: string): void {
  if (process.platform === "win32") return;
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A crash leaves the old file or the new one. The host's writer is asynchronous, and a routing step can't wait. */
export function writeWhole(file: string, content: string | Uint8Array): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileAtomic.sync(file, Buffer.from(content));
  syncDirectory(dirname(file));
}
