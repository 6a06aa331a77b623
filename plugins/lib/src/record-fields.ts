import { isJsonObject } from "chant-host/plugin";
import type { Json, JsonObject } from "chant-host/plugin";

// A record that breaks its schema is still read, so these take a field of any shape, or no field at all.

type Fields = JsonObject | null | undefined;

export function textIn(fields: Fields, field: string | undefined): string | null {
  const value = field === undefined ? undefined : fields?.[field];
  return typeof value === "string" ? value : null;
}

/** A single value counts as a list of one. */
export function listIn(fields: Fields, field: string | undefined): readonly Json[] {
  const value = field === undefined ? undefined : fields?.[field];
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

export function textsIn(fields: Fields, field: string | undefined): string[] {
  return listIn(fields, field).filter((item) => typeof item === "string");
}

export function objectsIn(fields: Fields, field: string | undefined): JsonObject[] {
  return listIn(fields, field).filter(isJsonObject);
}

export function objectIn(fields: Fields, field: string | undefined): JsonObject | null {
  const value = field === undefined ? undefined : fields?.[field];
  return isJsonObject(value) ? value : null;
}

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
