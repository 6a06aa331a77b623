import { existsSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { JsonObject } from "chant-host/plugin";
import { quoted } from "../../../shared/sql.ts";
import type { Database } from "../../contract.ts";
import type { Layout } from "../format/site.ts";
import { CellSqlite } from "./cell-database.ts";
import { syncDirectory, writeDurably, writeWhole } from "./files.ts";
import type { NewFile } from "./files.ts";
import { recordMutation } from "./mutation-log.ts";
import type { LogEntry } from "./mutation-log.ts";

const UNDO_FILE = "undo.json";

export interface Rename {
  readonly from: string;
  readonly to: string;
}

export interface NewRows {
  /** The cell's directory. */
  readonly directory: string;
  readonly table: string;
  readonly rows: readonly JsonObject[];
}

/** How to take a change back. Paths are from the root, so that a root which was copied undoes its own. */
interface Undo {
  readonly version: 1;
  readonly renames: Rename[];
  readonly appends: { readonly directory: string; readonly table: string; readonly lastRow: number }[];
}

/**
 * A change to the tree and to cells' databases, which counts only once its row is in `mutation_log`.
 * Each step is noted before it is taken, so a failure or the boot after a kill can take it back.
 */
export class Changeset {
  readonly #directory: string;
  #undo: Undo = { version: 1, renames: [], appends: [] };

  constructor(
    private readonly layout: Layout,
    private readonly id: string,
  ) {
    this.#directory = join(layout.staging, id);
  }

  /** Takes back every change that a kill interrupted. */
  static recover(layout: Layout, database: Database): void {
    for (const id of existsSync(layout.staging) ? readdirSync(layout.staging) : []) {
      const changeset = new Changeset(layout, id);
      const file = join(changeset.#directory, UNDO_FILE);
      const isCommitted =
        database.all("SELECT 1 FROM mutation_log WHERE id = ? AND outcome = 'committed'", [id]).length > 0;
      if (!isCommitted && existsSync(file)) changeset.#undo = JSON.parse(readFileSync(file, "utf8")) as Undo;
      recordMutation(database, { id, source: "@recovery", traceId: null, payload: null }, "failed");
      changeset.rollBack();
    }
  }

  /** Writes the files aside, and renames them into place: each new directory as a whole. */
  async place(files: readonly NewFile[]): Promise<void> {
    const staged = new Map<string, string>();
    const replaced: Rename[] = [];
    const copies: NewFile[] = [];
    for (const { path, content, mode } of files) {
      let top = path;
      while (!existsSync(dirname(top))) top = dirname(top);
      const aside = staged.get(top) ?? join(this.#directory, `new-${staged.size}`);
      staged.set(top, aside);
      if (existsSync(path)) replaced.push({ from: path, to: `${aside}-replaced` });
      copies.push({ path: join(aside, relative(top, path)), content, mode });
    }
    await writeDurably(copies);
    this.rename([...replaced, ...[...staged].map(([to, from]) => ({ from, to }))]);
  }

  rename(renames: readonly Rename[]): void {
    if (renames.length === 0) return;
    for (const { from, to } of renames)
      this.#undo.renames.push({ from: this.#portable(from), to: this.#portable(to) });
    this.#saveUndo();
    for (const { from, to } of renames) renameSync(from, to);
    const parents = new Set(renames.flatMap(({ from, to }) => [dirname(from), dirname(to)]));
    for (const parent of parents) if (existsSync(parent)) syncDirectory(parent);
  }

  append(database: CellSqlite, { directory, table, rows }: NewRows): void {
    const [last] = database.all(`SELECT coalesce(max(rowid), 0) AS row FROM ${quoted(table)}`);
    this.#undo.appends.push({ directory: this.#portable(directory), table, lastRow: Number(last?.row) });
    this.#saveUndo();
    database.insertMissing(table, rows);
  }

  /** `save` runs in the transaction that makes the change count. */
  commit(database: Database, entry: Omit<LogEntry, "id">, save: () => void): void {
    database.transaction(() => {
      save();
      recordMutation(database, { ...entry, id: this.id }, "committed");
    });
    this.#undo = { version: 1, renames: [], appends: [] };
    this.#clear();
  }

  /** Safe to repeat, since a kill may interrupt this too. */
  rollBack(): void {
    const { root } = this.layout;
    for (const { directory, table, lastRow } of this.#undo.appends.toReversed()) {
      if (!existsSync(resolve(root, directory, "cell.db"))) continue;
      const database = new CellSqlite(resolve(root, directory));
      try {
        database.run(`DELETE FROM ${quoted(table)} WHERE rowid > ?`, [lastRow]);
      } finally {
        database.close();
      }
    }
    for (const step of this.#undo.renames.toReversed()) {
      const [from, to] = [resolve(root, step.from), resolve(root, step.to)];
      if (existsSync(to) && !existsSync(from)) renameSync(to, from);
    }
    this.#clear();
  }

  #portable(path: string): string {
    return relative(this.layout.root, path);
  }

  #saveUndo(): void {
    writeWhole(join(this.#directory, UNDO_FILE), JSON.stringify(this.#undo));
  }

  #clear(): void {
    const { staging } = this.layout;
    // The notes go first: without their staged files, they would undo the wrong thing.
    rmSync(join(this.#directory, UNDO_FILE), { force: true });
    rmSync(this.#directory, { recursive: true, force: true });
    if (existsSync(staging) && readdirSync(staging).length === 0) rmdirSync(staging);
  }
}
