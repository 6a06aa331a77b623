import type { JsonObject } from "../model/json.ts";
import type { Rules } from "../plugin.ts";
import { defineHook } from "../tokens.ts";
import type { Hook } from "../tokens.ts";
import type { Veto } from "./write-guard.ts";

/** One change to a file on the ledger branch, or to a lease. */
export interface LedgerChange {
  /** From the top of the branch. For a lease it is the ref, and an empty record releases it. */
  readonly path: string;
  /** `append` adds the record as a line. `put` makes it the whole file. */
  readonly mode: "append" | "put";
  readonly record: JsonObject;
  /** For a `put` of a file that is not JSON: its text, which states `record`. Annotations don't reach it. */
  readonly text?: string;
}

export interface LedgerWrite {
  /** The commit's subject. */
  readonly message: string;
  /** The principal whom the write is attributed to. */
  readonly by: string | null;
  readonly changes: readonly LedgerChange[];
  /** Whether the commit exists already, and is being moved onto a newer tip. */
  readonly replayed: boolean;
  readonly rules: Rules;
  /** Adds `x-` keys to a change's record. A replayed record keeps its bytes. */
  annotate(change: LedgerChange, annotations: JsonObject): void;
}

/** Fires before a ledger commit, its replay on a newer tip, or a change of a lease. A veto or crash writes nothing. */
export const ledgerWriteHook: Hook<LedgerWrite, Veto | undefined> = defineHook("host.ledger-write");
