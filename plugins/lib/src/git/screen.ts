import type { Repository } from "chant-host/plugin";
import { groupBy } from "../collections.ts";
import type { Sighting } from "../secrets/find.ts";
import { GITLINK } from "./changes.ts";
import type { Change } from "./changes.ts";

/** GitHub refuses a larger file, which would then hold up every later push too. */
export const MAX_FILE_BYTES = 100 * 1024 * 1024;
export const TOO_LARGE = "is over 100 MiB";

/** The windows of a long file overlap by this much, so that no secret falls between two. */
const OVERLAP_BYTES = 8192;
const BATCH_BYTES = 16 * 1024 * 1024;

export interface Scanner {
  readonly maxBytes: number;
  scan(path: string, content: Buffer): Promise<readonly Sighting[]>;
}

/** Windows shells write UTF-16, which would pass for binary. */
function asUtf8(content: Buffer): Buffer {
  return content[0] === 0xff && content[1] === 0xfe ? Buffer.from(content.toString("utf16le")) : content;
}

async function secretIn(scanner: Scanner, name: string, content: Buffer): Promise<string | null> {
  // The scan spares prose, but people keep their passwords in a text file.
  const path = name.replace(/\.txt$/i, "");
  for (let start = 0; start < content.length; start += scanner.maxBytes - OVERLAP_BYTES) {
    const [sighting] = await scanner.scan(path, content.subarray(start, start + scanner.maxBytes));
    if (!sighting) continue;
    const linesAbove = content.toString("latin1", 0, start).replaceAll(/[^\n]+/g, "").length;
    return `holds ${sighting.what} on line ${linesAbove + sighting.line}`;
  }
  return null;
}

/** Each batch is small enough to hold in memory at once. A file that is too large is in none. */
async function batchesOf(repository: Repository, files: readonly Change[]): Promise<Change[][]> {
  const input = files.map(({ after }) => `${after.id}\n`).join("");
  const sizes = (await repository.run(["cat-file", "--batch-check=%(objectsize)"], { input })).split("\n");
  let total = 0;
  const readable = files
    .map((file, index) => ({ file, size: Number(sizes[index]) }))
    .filter(({ size }) => size <= MAX_FILE_BYTES);
  const batches = groupBy(readable, ({ size }) => Math.floor((total += size) / BATCH_BYTES));
  return [...batches.values()].map((batch) => batch.map(({ file }) => file));
}

/** Why each of these new files must not leave the machine. It reads the stored blobs, and each only once. */
export async function screen(
  repository: Repository,
  loadScanner: () => Promise<Scanner>,
  additions: readonly Change[],
): Promise<Map<Change, string>> {
  const keyOf = ({ after, path }: Change): string => `${after.id} ${path}`;
  const files = additions.filter(({ after }) => after.mode !== GITLINK);
  if (files.length === 0) return new Map();
  const distinct = [...new Map(files.map((file) => [keyOf(file), file])).values()];
  const [scanner, batches] = await Promise.all([loadScanner(), batchesOf(repository, distinct)]);

  const reasons = new Map<string, string | null>(distinct.map((file) => [keyOf(file), TOO_LARGE]));
  for (const batch of batches) {
    const blobs = await Promise.all(batch.map(({ after }) => repository.readObject(after.id)));
    for (const [index, file] of batch.entries()) {
      const content = asUtf8(blobs[index]?.content ?? Buffer.alloc(0));
      reasons.set(keyOf(file), await secretIn(scanner, file.path, content));
    }
  }
  return new Map(
    files.flatMap((file) => {
      const reason = reasons.get(keyOf(file));
      return reason ? [[file, reason] as const] : [];
    }),
  );
}
