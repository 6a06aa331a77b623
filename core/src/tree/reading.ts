import { ChantError } from "chant-host/plugin";
import type { Location, ReadOptions } from "chant-host/plugin";

const DEFAULT_MAX_BYTES = 64 * 1024 * 1024;

const utf8 = new TextDecoder("utf-8", { fatal: true });

function startOf(file: string): Location {
  return { file, line: 1, column: 1 };
}

export function refuseIfTooLarge(path: string, size: number, options: ReadOptions | undefined): void {
  const limit = options?.maxBytes ?? DEFAULT_MAX_BYTES;
  if (size <= limit) return;
  throw new ChantError("file-too-large", `the file has ${size} bytes, over the limit of ${limit}`, {
    location: startOf(path),
    remedy: "Make the file smaller, or split it.",
  });
}

export function unreadable(path: string, reason: string): ChantError {
  return new ChantError("file-unreadable", `the file can't be read: ${reason}`, {
    location: startOf(path),
    remedy: "Check that it is a regular file and that you may read it.",
  });
}

export function decode(path: string, bytes: Buffer | null): string | null {
  try {
    return bytes && utf8.decode(bytes);
  } catch {
    throw new ChantError(
      "file-not-utf8",
      "the file is not UTF-8 text; it may be UTF-16 or a Windows code page",
      {
        location: startOf(path),
        remedy: "Save it again with the encoding UTF-8.",
      },
    );
  }
}
