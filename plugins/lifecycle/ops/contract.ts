import { defineCommand, defineEvent, defineExtensionPoint } from "chant-host/plugin";
import type { Awaitable, CommandToken, EventToken, ExtensionPoint, JsonObject } from "chant-host/plugin";

export type RunStatus = "ok" | "fail" | "gated";
export type StepStatus = "ok" | "fail" | "skipped";

export type GateApproval = {
  readonly gate: string;
  readonly resolvedBy: string;
  readonly timestamp: string;
  readonly planDigest?: string;
  /** Everyone whose approval counted. */
  readonly approvers: readonly string[];
};

export type StepRecord = {
  /** The step's type, or `gate:<name>`. */
  readonly fn: string;
  readonly id?: string;
  readonly status: StepStatus;
  readonly durationMs: number;
  /** How often it was tried, if more than once. */
  readonly attempts?: number;
  readonly approval?: GateApproval;
  readonly error?: string;
};

export type PhaseRecord = {
  readonly name: string;
  readonly status: StepStatus;
  readonly durationMs: number;
  readonly steps: readonly StepRecord[];
};

/** The gate that a run stopped at. */
export type StoppedGate = {
  readonly name: string;
  readonly since: string;
  readonly expiresAt: string;
  readonly planDigest: string | null;
  readonly approvals: number;
  readonly needed: number;
  /** The command line that approves it. */
  readonly approve: string;
};

/** A line of `<env>/runs__<op>.jsonl`. */
export type RunRecord = {
  readonly version: 1;
  readonly id: string;
  readonly op: string;
  readonly env: string;
  readonly started: string;
  readonly ended: string;
  readonly status: RunStatus;
  readonly labels: Readonly<Record<string, string>>;
  readonly outcomes: JsonObject;
  readonly phases: readonly PhaseRecord[];
  readonly gate?: StoppedGate;
};

export interface StepContext {
  /** With the outputs of earlier steps filled in. They come from the user's file, so check them. */
  readonly args: JsonObject;
  /** The absolute directory that `chant run` runs in. */
  readonly dir: string;
  readonly op: string;
  readonly runId: string;
  /** Use it in place of `plugin.env`: a converge tick adds `CHANT_CONVERGE_RESOURCE`. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** The gates that this run has passed. */
  readonly approvals: readonly GateApproval[];
  readonly signal: AbortSignal;
  /** Shows a line of the step's output. */
  log(line: string): void;
  /** Adds a key to the run record's `outcomes`. */
  outcome(name: string, value: string | number | boolean): void;
  /** Lets uncommitted files at or below a path change without voiding the signed approvals of this Op's later gates. */
  exempt(path: string): void;
  /** Runs another Op of the same directory, under its own lease and with its own record. */
  runOp(name: string, env?: Readonly<Record<string, string>>): Promise<RunRecord>;
}

/** Gives the step's outputs, which later steps read as `<step>.out.<key>`. Throw a `ChantError` to fail it. */
export type StepType = (context: StepContext) => Awaitable<object>;

/**
 * A contribution's name is the `fn` of the steps it runs: `{ kind: "activity", fn, args, id? }`, which
 * `activity(fn, args)` builds. Any step can be the `observe` of a `ConvergeOp`, by giving an `Observation`.
 */
export const stepTypePoint: ExtensionPoint<StepType> = defineExtensionPoint("ops.step-type");

/** Rules are tried on each resource's fields. Outputs with no `resources` are tried once, as they are. */
export interface Observation {
  readonly resources: readonly {
    readonly name: string;
    readonly status: "in-sync" | "drifted" | "unknown";
    readonly detail?: string;
  }[];
}

export interface RunInput {
  readonly op: string;
  readonly gatedExit?: string;
}

export interface RunDocument extends RunRecord {
  /** False with no remote too. */
  readonly pushed: boolean;
  readonly pushWarning?: string;
}

export const runCommand: CommandToken<RunInput, RunDocument> = defineCommand("run");

export const stepFinishedEvent: EventToken<{ op: string; runId: string; phase: string; step: StepRecord }> =
  defineEvent("ops.step-finished");

export const runFinishedEvent: EventToken<RunRecord> = defineEvent("ops.run-finished");
