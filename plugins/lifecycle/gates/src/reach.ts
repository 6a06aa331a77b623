import { ChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { gateWaitingEvent } from "../contract.ts";
import type { GateRequest, PassedGate, WaitingGate } from "../contract.ts";
import { retireApprovals, withoutClaimed } from "./claims.ts";
import { decide, DEFAULT_TIMEOUT_MS, isLive, newestPending, standingIn, withoutApprovals } from "./decide.ts";
import type { Question } from "./decide.ts";
import { fetchGates } from "./fetch.ts";
import { approveLine, linesOf, PLAN_DIGEST, quorumOf, readGateLines } from "./lines.ts";
import type { GateLine } from "./lines.ts";
import { pass } from "./pass.ts";
import type { Arrival } from "./pass.ts";
import { requireOpenOnRemote } from "./published.ts";
import { asksFor, pendingLine } from "./request.ts";
import { loadRules } from "./rules.ts";
import type { GateRules } from "./rules.ts";
import { changesSince } from "./run-notes.ts";
import { signedPlan } from "./signed-plan.ts";
import { voidedInHistory } from "./voided.ts";

const REVIVED = "an approval that the ledger's history shows to be spent or expired";
const CLAIMED = "an approval that another run has used, or that was withdrawn";

async function wait(
  { rules, request, path, fetched }: Arrival,
  lines: readonly GateLine[],
  notes: readonly string[],
): Promise<WaitingGate> {
  const { plugin, ledger } = rules;
  const { approvals, needed, ignored } = decide(rules, lines, request);
  // A new request outdates a revived approval, so that `status` stops counting it too.
  const newest = newestPending(lines);
  const stands = newest !== undefined && asksFor(newest, request) && !notes.includes(REVIVED);
  const pending = stands ? newest : pendingLine(plugin, request);
  const approve = approveLine(pending, rules.ruleOf(request.gate) !== undefined);
  if (!stands) {
    await retireApprovals(rules, lines);
    await ledger.write({
      message: "Pending gate record",
      changes: [{ path, mode: "append", record: pending }],
    });
    const { op, gate, expiresAt } = pending;
    await plugin.emit(gateWaitingEvent, { op, gate, expiresAt, needed, approve });
  }
  return {
    passed: false,
    pending,
    approvals: stands ? approvals : [],
    needed,
    warning: fetched.warning,
    ignored: [...ignored.values(), ...notes],
    approve,
  };
}

/** People approved under the quorum that the request states, so lowering it since takes a new request. */
function opens(rules: GateRules, lines: readonly GateLine[], request: Question): boolean {
  const pending = newestPending(lines);
  const stated = pending && isLive(pending) ? quorumOf(pending) : undefined;
  return [request.quorum, stated].every((quorum) => decide(rules, lines, { ...request, quorum }).passed);
}

export default async function reach(from: Plugin, given: GateRequest): Promise<PassedGate | WaitingGate> {
  if (given.planDigest !== undefined && !PLAN_DIGEST.test(given.planDigest)) {
    throw new ChantError("gate-plan-invalid", `the plan of the gate "${given.gate}" is not a digest`, {
      remedy: "Give it the out.digest of an earlier step.",
    });
  }
  const rules = await loadRules(from);
  const { ledger } = rules;
  const place = await ledger.locate(given.dir);
  const isSigned = rules.ruleOf(given.gate) !== undefined;
  const signed = isSigned ? await signedPlan(rules, place, given) : null;
  const planDigest = signed?.digest ?? given.planDigest;
  const request = { ...given, planDigest, timeoutMs: given.timeoutMs ?? DEFAULT_TIMEOUT_MS };

  const fetched = await fetchGates(ledger);
  const path = ledger.pathOf(place.prefix, { kind: "gates", name: request.op });
  const snapshot = await ledger.read();
  const { records } = await readGateLines(snapshot, path, request.op);
  const written = linesOf(records, request.gate, request.environment);
  // Anyone who can push can write an unsigned approval afresh, so only signed ones are worth reviving.
  const revived = await voidedInHistory(snapshot, path, request, isSigned ? standingIn(written) : []);
  const unspent = withoutApprovals(written, revived);

  const approved = standingIn(unspent).flatMap((line) => line.planDigest ?? []);
  const changed = signed ? await changesSince(rules.plugin.git.open(), given, approved, signed) : [];

  const arrival = { rules, request, path, fetched };
  // Each round that is lost takes at least one approval out of the next.
  for (;;) {
    const lines = await withoutClaimed(rules, unspent, request.runId);
    const notes = [
      ...(revived.size > 0 ? [REVIVED] : []),
      ...(lines.length < unspent.length ? [CLAIMED] : []),
    ];
    if (!opens(rules, lines, request))
      return { ...(await wait(arrival, lines, notes)), beyondBase: signed?.beyondBase, changed };
    await requireOpenOnRemote(rules, request, lines, fetched);
    const passed = await pass(arrival, lines);
    if (passed) return passed;
  }
}
