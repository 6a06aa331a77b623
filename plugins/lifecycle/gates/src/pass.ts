import type { SyncResult } from "chant-host/contracts/ledger";
import { ChantError } from "chant-host/plugin";
import type { GateRequest, PassedGate, PendingLine } from "../contract.ts";
import { claimableIn, claimIdOf } from "./claims.ts";
import { decide } from "./decide.ts";
import { closingLine } from "./lines.ts";
import type { GateLine } from "./lines.ts";
import type { GateRules } from "./rules.ts";
import { onlyUnsent } from "./unsent.ts";

/** A gate that a run has reached. */
export interface Arrival {
  readonly rules: GateRules;
  readonly request: GateRequest;
  /** The file on the ledger that holds its lines. */
  readonly path: string;
  readonly fetched: SyncResult;
}

function unreachable(gate: string, reason: string | null): ChantError {
  return new ChantError(
    "ledger-unreachable",
    `another clone may have used the approval of "${gate}": ${reason}`,
    {
      remedy: "Run again once the remote can be reached, or approve the gate again in this clone.",
    },
  );
}

/** Claims the approvals that open the gate. Null if another run was first. */
export async function pass(
  { rules, request, path, fetched }: Arrival,
  lines: readonly GateLine[],
): Promise<PassedGate | null> {
  const { op, gate, runId } = request;
  const isSigned = rules.ruleOf(gate) !== undefined;
  const isOnline = fetched.state === "synced";
  const isCutOff = isSigned && !isOnline;
  const usable = isCutOff ? await onlyUnsent(rules, path, op, lines) : lines;
  const { passed, approvals } = decide(rules, usable, request);
  if (!passed)
    throw unreachable(gate, fetched.warning ?? "it was not made in this clone, which has no remote");

  const { claims } = rules;
  const all = claimableIn(rules, usable).map(claimIdOf);
  // An Op may have the same gate twice.
  const held = await claims.find(all);
  const ids = all.filter((id) => held.get(id)?.holder !== runId);
  const outcome = await claims.take(ids, runId, { onRemote: isSigned && isOnline });
  if (outcome.state === "lost") return null;
  if (outcome.state === "unreachable") throw unreachable(gate, outcome.reason);
  if (outcome.state === "rejected") {
    throw new ChantError(
      "gate-claim-refused",
      `${fetched.remote} refused to mark the approval of "${gate}" as used (${outcome.reason})`,
      {
        remedy: "Let this runner push refs/chant/claim/*, and run again. The approval still stands.",
      },
    );
  }

  const spent = (): PendingLine => ({ ...closingLine(request), runId, spent: true });
  return {
    passed: true,
    approvals,
    warning: fetched.warning,
    spend: () => ({ path, mode: "append", record: spent() }),
    giveBack: () => claims.giveBack(ids),
  };
}
