import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { v7 as uuid } from "uuid";

/** A kill leaves the old file or the new one. The host's writer is asynchronous, and a routing step can't wait. */
export function writeWhole(file: string, content: string | Uint8Array, { flush = false } = {}): void {
  const aside = `${file}.${uuid()}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(aside, content, { flush, flag: "wx" });
  renameSync(aside, file);
}
