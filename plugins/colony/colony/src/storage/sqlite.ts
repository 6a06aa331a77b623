import { pathToFileURL } from "node:url";
import { ChantError, messageOf } from "chant-host/plugin";
import Libsql from "libsql";
import type { Database, SqlRow, SqlValue } from "../../contract.ts";

const BUSY_TIMEOUT_MS = 5000;
const MAX_CACHED_STATEMENTS = 200;
const ROWS_A_STATEMENT = 32;

/** libsql binds every number as a float, which a text column would keep as `5.0`. */
function bound(values: readonly SqlValue[]): unknown[] {
  return values.map((value) => (Number.isSafeInteger(value) ? BigInt(value as number) : value));
}

export class Sqlite implements Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();

  /** `schemaVersion` is the newest that this program understands. */
  constructor(
    readonly file: string,
    schemaVersion: number,
    private readonly access: "read" | "write" = "write",
  ) {
    const unusable = (reason: string): ChantError =>
      new ChantError("colony-database-unusable", `${file} can't be used: ${reason}`, {
        remedy: "Use the release that wrote it, or restore the colony's directory from a backup.",
      });
    let found: number;
    try {
      this.#connection = new Libsql(access === "read" ? `${pathToFileURL(file).href}?mode=ro` : file);
      this.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
      // Under NORMAL, a power cut could take back a commit that someone has been told of.
      if (access === "write") this.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
      found = this.version;
    } catch (error) {
      throw unusable(messageOf(error));
    }
    if (found > schemaVersion)
      throw unusable(`its schema is version ${found}, and this release reads ${schemaVersion}`);
  }

  /** 0 until the schema has been created. */
  get version(): number {
    return this.all<{ user_version: number }>("PRAGMA user_version")[0]?.user_version ?? 0;
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  run(sql: string, values: readonly SqlValue[] = []): number {
    return this.#prepared(sql).run(bound(values)).changes;
  }

  /** Inserts rows of `width` values each, which lie end to end. A number must be meant for an integer column. */
  insertMany(table: string, width: number, values: readonly SqlValue[]): void {
    const row = `(${Array(width).fill("?").join()})`;
    let done = 0;
    // A call into libsql costs about as much as the row that it inserts.
    for (const rows of [ROWS_A_STATEMENT, 1]) {
      const size = rows * width;
      if (done + size > values.length) continue;
      const statement = this.#prepared(`INSERT INTO ${table} VALUES ${Array(rows).fill(row).join()}`);
      for (; done + size <= values.length; done += size) statement.run(values.slice(done, done + size));
    }
  }

  *rows<Row = SqlRow>(sql: string, values: readonly SqlValue[] = []): Generator<Row> {
    const statement = this.#prepared(sql);
    const cursor = statement.iterate(bound(values)) as IterableIterator<Row>;
    try {
      for (const row of cursor) yield row;
    } finally {
      // A cursor that is left half read would keep its lock.
      while (!cursor.next().done);
    }
  }

  all<Row = SqlRow>(sql: string, values: readonly SqlValue[] = []): Row[] {
    return this.#prepared(sql).all(bound(values)) as Row[];
  }

  transaction<Result>(work: () => Result): Result {
    this.exec("SAVEPOINT work");
    try {
      const result = work();
      this.exec("RELEASE work");
      return result;
    } catch (error) {
      // Some failures, such as a full disk, have rolled back already.
      if (this.#connection.inTransaction) this.exec("ROLLBACK TO work; RELEASE work");
      throw error;
    }
  }

  /** libsql lets go of the file only once its statements are collected, so the log is folded in here. */
  close(): void {
    if (this.access === "write") this.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    this.#statements.clear();
    this.#connection.close();
  }

  #prepared(sql: string): Libsql.Statement {
    const known = this.#statements.get(sql);
    if (known) return known;
    if (this.#statements.size >= MAX_CACHED_STATEMENTS) this.#statements.clear();
    const statement = this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
