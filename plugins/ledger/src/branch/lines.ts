import { compareText } from "@chant-host/lib/text";
import { isJsonObject } from "chant-host/plugin";
import type { JsonObject } from "chant-host/plugin";
import type { Lines, Release } from "../../contract.ts";
import { labelOf } from "../paths.ts";

const LINE_FEED = Buffer.from("\n");
const RELEASE_KEYS = ["component", "env", "digest", "gitSha", "runId", "timestamp", "actor"];

export function parseRecord(text: string): JsonObject | null {
  try {
    const value: unknown = JSON.parse(text.trim());
    return isJsonObject(value) ? value : null;
  } catch {
    return null;
  }
}

export function parseLines<Line>(
  bytes: Buffer | null,
  accepts?: (record: JsonObject) => boolean,
): Lines<Line> {
  const records: Line[] = [];
  let malformed = 0;
  for (const line of (bytes?.toString() ?? "").split("\n")) {
    if (line.trim() === "") continue;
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

function isRelease(record: JsonObject): boolean {
  return (
    record.version === 1 && RELEASE_KEYS.every((key) => typeof record[key] === "string" && record[key] !== "")
  );
}

/** The latest has the greatest timestamp, and the later line wins a tie. */
export function latestReleases(bytes: Buffer | null): Lines<Release> {
  const { records, malformed } = parseLines<Release>(bytes, isRelease);
  const latest = new Map<string, Release>();
  for (const release of records) {
    if (release.timestamp >= (latest.get(release.component)?.timestamp ?? ""))
      latest.set(release.component, release);
  }
  return { records: [...latest.values()].sort((a, b) => compareText(a.component, b.component)), malformed };
}
