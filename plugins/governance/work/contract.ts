/** @unstable It serves the built-ins, and may change in any release. Its commands' JSON does not. */
import type { Lease } from "chant-host/contracts/ledger";
import type { KindSummary, Reason, RecordSet, StoredRecord } from "chant-host/contracts/records";
import { defineCommand, defineEvent, defineService } from "chant-host/plugin";
import type { CommandToken, EventToken, JsonObject, ServiceToken } from "chant-host/plugin";

/** A record that a work item names. Its state is null if there is no such record. */
export interface LinkedRecord {
  readonly id: string;
  readonly state: string | null;
}

export interface Readiness {
  /** Valid, not superseded, open, in no cycle, and with every need done. */
  readonly ready: boolean;
  readonly needs: readonly LinkedRecord[];
  /** The needs that are not done. */
  readonly blockedBy: readonly LinkedRecord[];
  readonly implements: readonly LinkedRecord[];
  readonly warnings: readonly Reason[];
}

export interface Backlog {
  /** The records of the kind that the items implement. */
  readonly decisions: RecordSet;
  readiness(item: StoredRecord): Readiness;
}

export interface Work {
  /** The set must be of a kind with a work block. */
  assess(items: RecordSet): Promise<Backlog>;
}

export const workService: ServiceToken<Work> = defineService("work.service");

export type Outcome = "done" | "not_done" | "abandoned" | "gated" | "waiting" | "dropped" | "redraft" | "ask";

export type LeaseEvent = "claim" | "renew" | "release";

export interface LeaseInput {
  readonly id: string;
  readonly holder: string;
  readonly kind?: string;
  /** Seconds, or such as `10m`. */
  readonly ttl?: string;
  readonly token?: string;
  readonly outcome?: Outcome;
  readonly note?: string;
}

export interface LeaseSubject {
  readonly item: string;
  readonly event: LeaseEvent;
  /** The kind file, from the workspace root. */
  readonly kind: string;
  readonly ref: string;
}

export interface LeaseGranted extends LeaseSubject {
  /** After a release, the lease that ended. */
  readonly lease: Lease;
  readonly history: { readonly path: string; readonly commit: string | null; readonly pushed: boolean };
  /** On a claim, where the kind limits attempts. */
  readonly attempts?: { readonly failed: number; readonly max: number };
}

/** The command exits 2. */
export interface LeaseRefused extends LeaseSubject {
  readonly refused: Reason & { readonly heldBy?: Lease };
}

export type LeaseCommand = CommandToken<LeaseInput, LeaseGranted | LeaseRefused>;

export const claimCommand: LeaseCommand = defineCommand("workspace work claim");
export const renewCommand: LeaseCommand = defineCommand("workspace work renew");
export const releaseCommand: LeaseCommand = defineCommand("workspace work release");

/** A work lease was released, and its history is on the ledger. */
export const leaseReleasedEvent: EventToken<{
  item: string;
  /** The member that holds the kind file. */
  member: string | null;
  holder: string;
  token: string;
  outcome: Outcome | null;
}> = defineEvent("work.lease-released");

export interface AskInput {
  readonly point: string;
  /** A JSON file, or `-` for the terminal's input. */
  readonly inputs: string;
  readonly subject?: readonly string[];
  readonly by?: string;
  readonly kind?: string;
  readonly dryRun?: boolean;
}

export interface AnswerInput {
  readonly id: string;
  readonly answer: string;
  readonly by: readonly string[];
  readonly note?: string;
  readonly relayedBy?: string;
  /** An ssh key for each of `by`. */
  readonly sign?: readonly string[];
  readonly kind?: string;
  readonly dryRun?: boolean;
}

export interface PointsDocument {
  readonly verb: "ask" | "answer";
  readonly kind: KindSummary;
  readonly id: string;
  /** From the git root, or from the top of the ledger branch. */
  readonly path: string;
  readonly onLedger: boolean;
  /** The same question had been asked before. */
  readonly reused: boolean;
  readonly written: boolean;
  readonly dryRun: boolean;
  /** The record's fields. */
  readonly question: JsonObject;
  /** On a dry run. */
  readonly text?: string;
}

export const askCommand: CommandToken<AskInput, PointsDocument> = defineCommand("workspace points ask");
export const answerCommand: CommandToken<AnswerInput, PointsDocument> =
  defineCommand("workspace points answer");
