import { isJsonObject } from "chant-host/plugin";
import type { JsonObject } from "chant-host/plugin";
import type { Lines } from "../../contract.ts";
import { labelOf } from "../paths.ts";

const LINE_FEED = Buffer.from("\n");

export function parseRecord(text: string): JsonObject | null {
  try {
    const value: unknown = JSON.parse(text.trim());
    return isJsonObject(value) ? value : null;
  } catch {
    return null;
  }
}

export function linesIn(bytes: Buffer | null): string[] {
  return (bytes?.toString() ?? "").split("\n").filter((line) => line.trim() !== "");
}

export function parseLines<Line>(
  bytes: Buffer | null,
  accepts?: (record: JsonObject) => boolean,
): Lines<Line> {
  const records: Line[] = [];
  let malformed = 0;
  for (const line of linesIn(bytes)) {
    const record = parseRecord(line);
    if (record && (accepts?.(record) ?? true)) records.push(record as Line);
    else malformed += 1;
  }
  return { records, malformed };
}

export function withoutFinalLineFeed(bytes: Buffer): Buffer {
  return bytes.at(-1) === LINE_FEED[0] ? bytes.subarray(0, -1) : bytes;
}

/** Run files end with a line feed, and the others don't. */
export function appendLines(path: string, before: Buffer | null, lines: Buffer): Buffer {
  const kept = before && before.length > 0 ? [withoutFinalLineFeed(before), LINE_FEED] : [];
  return Buffer.concat([...kept, lines, ...(labelOf(path).store === "runs" ? [LINE_FEED] : [])]);
}
