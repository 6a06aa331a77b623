import type { PassedGate, Published } from "chant-host/contracts/gates";
import type { Plugin, Terminal } from "chant-host/plugin";
import type { GateApproval, StepContext, StoppedGate } from "../../contract.ts";
import type { Op } from "../definition/types.ts";
import type { Services } from "../services.ts";

/** What a run is given. */
export interface RunSetting {
  readonly services: Services;
  readonly terminal: Terminal;
  readonly signal: AbortSignal;
  readonly env: Plugin["env"];
}

/** A run in progress. */
export interface Run extends RunSetting, Pick<StepContext, "runOp"> {
  readonly op: Op;
  readonly id: string;
  /** The Ops of its sequence that are not as base has them. */
  readonly edited: readonly Op[];
  readonly published: Published | undefined;
  /** Absolute paths whose changes void no approval. */
  readonly exempt: string[];
  /** By step id. */
  readonly outputs: Map<string, object>;
  readonly outcomes: Record<string, string | number | boolean>;
  readonly passed: { readonly gate: PassedGate; readonly approval: GateApproval }[];
  stoppedAt?: StoppedGate;
}
