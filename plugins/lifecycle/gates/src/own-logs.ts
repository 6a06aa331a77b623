/** A run's own log differs each time, so a digest that covered it would never be the approved one. */
import { createReadStream, fstatSync } from "node:fs";
import type { Stats } from "node:fs";
import { open } from "node:fs/promises";
import { createInterface } from "node:readline";

const OUTPUT_STREAMS = [1, 2];
const EVENT_START = '{"version":1,"time":"';
const EVENT_LINE = /^\{"version":1,"time":"[\dTZ:.-]+","event":".*\}$/;

function takesOurOutput({ dev, ino }: Stats): boolean {
  return OUTPUT_STREAMS.map((stream) => fstatSync(stream)).some(
    (ours) => ours.dev === dev && ours.ino === ino,
  );
}

/** This spares reading a large file that has no line breaks. */
async function startsWithEvent(file: Buffer): Promise<boolean> {
  const handle = await open(file);
  try {
    const { buffer } = await handle.read(Buffer.alloc(EVENT_START.length));
    return buffer.toString() === EVENT_START;
  } finally {
    await handle.close();
  }
}

async function holdsOnlyEvents(file: Buffer): Promise<boolean> {
  if (!(await startsWithEvent(file))) return false;
  const input = createReadStream(file);
  try {
    for await (const line of createInterface({ input })) if (!EVENT_LINE.test(line)) return false;
    return true;
  } finally {
    input.destroy();
  }
}

/** Whether `--events` wrote the file, or the shell sends this command's output there. */
export async function isOwnLog(file: Buffer, stats: Stats): Promise<boolean> {
  return stats.isFile() && (takesOurOutput(stats) || holdsOnlyEvents(file));
}
