/** Just enough of the tar format to join the archives that git writes. */
import { createReadStream, createWriteStream } from "node:fs";
import { open, truncate } from "node:fs/promises";
import { posix } from "node:path";
import { pipeline } from "node:stream/promises";

const BLOCK = 512;
const FIELDS = { name: [0, 100], size: [124, 136], type: [156, 157], prefix: [345, 500] } as const;
/** An entry of this type has those of the next one's fields that don't fit its header. */
const EXTENDED_HEADER = "x";

interface Outline {
  /** A directory's ends in a slash. */
  readonly paths: ReadonlySet<string>;
  /** Where the empty blocks start that close the archive. */
  readonly end: number;
}

function fieldOf(header: Buffer, field: keyof typeof FIELDS): string {
  const [start, end] = FIELDS[field];
  return header.toString("utf8", start, end).split("\0", 1).join("");
}

function recordIn(records: string, key: string): string | undefined {
  return new RegExp(`^\\d+ ${key}=(.*?)\\n(?=\\d+ \\w+=|(?!.))`, "ms").exec(records)?.[1];
}

export async function outlineOf(tar: string): Promise<Outline> {
  const file = await open(tar);
  const read = async (position: number, length: number): Promise<Buffer> =>
    (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
  try {
    const paths = new Set<string>();
    let end = 0;
    let records = "";
    for (let header = await read(end, BLOCK); header.some(Boolean); header = await read(end, BLOCK)) {
      const size = Number(recordIn(records, "size") ?? parseInt(fieldOf(header, "size"), 8));
      paths.add(recordIn(records, "path") ?? posix.join(fieldOf(header, "prefix"), fieldOf(header, "name")));
      records = fieldOf(header, "type") === EXTENDED_HEADER ? (await read(end + BLOCK, size)).toString() : "";
      end += BLOCK + Math.ceil(size / BLOCK) * BLOCK;
    }
    return { paths, end };
  } finally {
    await file.close();
  }
}

export async function appendTar(tar: string, other: string): Promise<void> {
  await truncate(tar, (await outlineOf(tar)).end);
  await pipeline(createReadStream(other), createWriteStream(tar, { flags: "a" }));
}
