import type { Bytes } from "chant-host/plugin-kit";
import { Gunzip, Unzip, UnzipInflate } from "fflate";

/** Deflate can grow this to about 64 MiB. */
const INPUT_BYTES = 64 * 1024;
const PIECE_BYTES = 16 * 1024 * 1024;
/** Longer than any secret, so each is whole in one piece. */
const OVERLAP_BYTES = 64 * 1024;
const MAX_UNPACKED_BYTES = 8 * 1024 ** 3;
const GZIP_FIRST_BYTE = 0x1f;

type OnPiece = (path: string, piece: Buffer) => void;

/** Gathers what one file unpacks to, and hands it on in overlapping pieces. */
class PackedFile {
  #parts: Uint8Array[] = [];
  #length = 0;

  constructor(
    private readonly path: string,
    private readonly onPiece: OnPiece,
  ) {}

  add(part: Uint8Array): void {
    this.#parts.push(part);
    this.#length += part.length;
    if (this.#length >= PIECE_BYTES) this.flush();
  }

  flush(): void {
    const piece = Buffer.concat(this.#parts);
    [this.#parts, this.#length] = [[piece.subarray(-OVERLAP_BYTES)], 0];
    if (piece.length > 0) this.onPiece(this.path, piece);
  }
}

/** Unpacks a gzip or zip archive a piece at a time, as far as it is sound and not encrypted. False if it is too large. */
export function unpack(path: string, archive: Bytes, onPiece: OnPiece): boolean {
  let unpacked = 0;
  let file = new PackedFile(path.replace(/\.gz$/i, ""), onPiece);
  const take = (part: Uint8Array | null): void => {
    unpacked += part?.length ?? 0;
    if (part) file.add(part);
  };
  const zip = new Unzip((entry) => {
    file.flush();
    file = new PackedFile(entry.name, onPiece);
    entry.ondata = (_error, part) => take(part);
    if (entry.compression === 0 || entry.compression === UnzipInflate.compression) entry.start();
  });
  zip.register(UnzipInflate);

  const stream = archive.subarray(0, 1)[0] === GZIP_FIRST_BYTE ? new Gunzip(take) : zip;
  try {
    for (let start = 0; start < archive.length && unpacked <= MAX_UNPACKED_BYTES; start += INPUT_BYTES)
      stream.push(archive.subarray(start, start + INPUT_BYTES), start + INPUT_BYTES >= archive.length);
  } catch (error) {
    // fflate numbers its own errors.
    if (typeof Object(error).code !== "number") throw error;
  }
  file.flush();
  return unpacked <= MAX_UNPACKED_BYTES;
}
