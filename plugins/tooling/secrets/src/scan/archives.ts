import { gunzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import type { Bytes } from "chant-host/plugin-kit";

/** For the archive, and for all that it unpacks to. */
const MAX_BYTES = 64 * 1024 * 1024;
const GZIP_FIRST_BYTE = 0x1f;

interface PackedFile {
  readonly path: string;
  readonly content: Buffer;
}

function unzip(archive: Buffer): PackedFile[] {
  let total = 0;
  const files = unzipSync(archive, { filter: ({ originalSize }) => (total += originalSize) <= MAX_BYTES });
  return Object.entries(files).map(([path, bytes]) => ({ path, content: Buffer.from(bytes) }));
}

/** What a gzip or zip archive holds. One that is damaged, encrypted or too large gives nothing. */
export function filesInArchive(path: string, content: Bytes): PackedFile[] {
  if (content.length > MAX_BYTES) return [];
  const archive = content.subarray(0, content.length);
  try {
    if (archive[0] !== GZIP_FIRST_BYTE) return unzip(archive);
    return [
      { path: path.replace(/\.gz$/i, ""), content: gunzipSync(archive, { maxOutputLength: MAX_BYTES }) },
    ];
  } catch {
    return [];
  }
}
