import { objectIn, textIn } from "chant-host/plugin-kit";
import type { Fields } from "chant-host/plugin-kit";

/** Today in UTC, as records write a date. */
export function today(): string {
  return new Date().toISOString().slice(0, "YYYY-MM-DD".length);
}

/** The id that a record's file name starts with, such as `d-001` for `decisions/d-001-queue.md`. */
export function idInFileName(path: string): string | undefined {
  return /^[A-Za-z][A-Za-z0-9]*-[0-9]+(?=[-.])/.exec(path.slice(path.lastIndexOf("/") + 1))?.[0];
}

/** The finding that a work item was opened for, and its path without any lines. */
export function triageOf(fields: Fields, field = "source"): { finding: string; region: string } | null {
  const source = objectIn(fields, field);
  const [finding, region] = [textIn(source, "finding"), textIn(source, "region")];
  return finding === null || region === null ? null : { finding, region: region.replace(/:\d+(-\d+)?$/, "") };
}

/** The last moment at which something dated this day can have been made, in milliseconds. */
export function endOfDay(day: string): number {
  return Math.min(Date.now(), Date.parse(`${day}T23:59:59Z`) || Infinity);
}
