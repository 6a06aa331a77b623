import { basename, join } from "node:path";
import { isJsonObject } from "chant-host/plugin";
import type { Json, JsonObject } from "chant-host/plugin";
import type { Columns, ColumnType } from "../../contract.ts";
import { UNSEEDABLE_TYPES } from "./cell-types.ts";
import { lineOf } from "./faults.ts";
import type { Faults } from "./faults.ts";
import type { Site } from "./site.ts";
import type { Config } from "./types.ts";

export const SEED_DIRECTORY = "seed";

export interface SeedFile {
  /** As faults show it. */
  readonly file: string;
  readonly text: string;
}

export interface Seed {
  readonly table: string;
  readonly columns: Columns;
  readonly rows: readonly JsonObject[];
}

export function isSqlName(name: unknown): name is string {
  return typeof name === "string" && /^(?!sqlite_)[a-z_]\w{0,62}(?<!_fts)$/i.test(name);
}

export function isColumns(value: unknown): value is Columns {
  const isColumn = ([name, type]: [string, unknown]): boolean =>
    isSqlName(name) && (type === "text" || type === "int" || type === "json");
  return isJsonObject(value) && Object.keys(value).length > 0 && Object.entries(value).every(isColumn);
}

export function suitsColumn(type: ColumnType, value: Json | undefined): boolean {
  if (value == null || type === "json") return true;
  if (type === "int") return Number.isSafeInteger(value) || typeof value === "boolean";
  // SQLite's text ends at a NUL.
  return typeof value === "string" && !value.includes("\0");
}

export function rowProblem(columns: Columns, row: unknown): string | null {
  if (!isJsonObject(row)) return "a row must be a JSON object";
  for (const [name, value] of Object.entries(row)) {
    const type = Object.hasOwn(columns, name) ? columns[name] : undefined;
    if (!type) return `there is no column "${name}"`;
    if (!suitsColumn(type, value)) return `the column "${name}" holds ${type}`;
  }
  return null;
}

function parseLine(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `declared` is the table as the cell has it, if it does. */
export function parseSeed({ file, text }: SeedFile, faults: Faults, declared?: Columns): Seed | null {
  const before = faults.errorCount;
  const table = basename(file, ".jsonl");
  const lines = text.replace(/^\uFEFF/, "").split("\n");
  const [head, ...rest] = [...lines.entries()].filter(([, line]) => line.trim() !== "");
  const header = parseLine(head?.[1] ?? "");
  const columns = isJsonObject(header) ? header.schema : null;
  if (!isSqlName(table) || table === "params" || !isColumns(columns)) {
    const message =
      'a seed is named after its table, and starts with {"schema": {column: "text", "int" or "json"}}';
    faults.add(lineOf(file, (head?.[0] ?? 0) + 1), "schema", message);
    return null;
  }
  const rows = rest.map(([index, line]) => {
    const row = parseLine(line);
    const problem = rowProblem(columns, row) ?? (declared && rowProblem(declared, row));
    if (problem) faults.add(lineOf(file, index + 1), "schema", problem);
    return row as JsonObject;
  });
  return faults.errorCount === before ? { table, columns, rows } : null;
}

export async function readSeedFiles(site: Site, directory: string, faults: Faults): Promise<SeedFile[]> {
  const files: SeedFile[] = [];
  for (const { name } of site.list(join(directory, SEED_DIRECTORY))) {
    const path = join(directory, SEED_DIRECTORY, name);
    const text = name.endsWith(".jsonl") ? await faults.attempt(() => site.readText(path)) : null;
    if (text !== null) files.push({ file: site.shown(path), text });
  }
  return files;
}

/** The seeds that a new `cell.db` is given. An instance takes them all, and a hand-written cell those of declared tables. */
export function seedsFor(site: Site, config: Config, files: readonly SeedFile[], faults: Faults): Seed[] {
  const { type, provenance } = config.cell;
  const state = site.types.get(type)?.state;
  if (state ? !state.tables : UNSEEDABLE_TYPES.includes(type)) {
    for (const { file } of files)
      faults.add(lineOf(file), "schema", `a ${type} cell owns its tables, and takes no seed`);
  }
  if (!state?.tables) return [];
  const tables = new Map(Object.entries(state.tables(config.params ?? {})));
  return files.flatMap((file) => {
    const declared = tables.get(basename(file.file, ".jsonl"));
    if (declared || provenance) return parseSeed(file, faults, declared) ?? [];
    faults.add(
      lineOf(file.file),
      "schema",
      "the cell declares no such table, so this seed is not loaded",
      "advice",
    );
    return [];
  });
}
