import { closeSync, openSync, readFileSync, readSync } from "node:fs";

const READ_WHOLE_BYTES = 1024 * 1024;

/** A buffer, or a file that is read a part at a time. */
export interface Bytes {
  readonly length: number;
  subarray(start: number, end: number): Buffer;
}

function readPart(file: string, start: number, end: number): Buffer {
  const part = Buffer.allocUnsafe(end - start);
  const descriptor = openSync(file, "r");
  try {
    return part.subarray(0, readSync(descriptor, part, 0, part.length, start));
  } finally {
    closeSync(descriptor);
  }
}

/** A large file is read a part at a time. */
export function bytesOnDisk(file: string, length: number): Bytes {
  if (length <= READ_WHOLE_BYTES) return readFileSync(file);
  return { length, subarray: (start, end) => readPart(file, start, Math.min(end, length)) };
}
