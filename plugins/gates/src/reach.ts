import { createHash } from "node:crypto";
import { sortedJson } from "@chant-host/lib/sorted-json";
import { ledgerService } from "chant-host/contracts/ledger";
import type { LedgerPlace } from "chant-host/contracts/ledger";
import { ChantError, gitService } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import type { GateRequest, PassedGate, PendingLine, WaitingGate } from "../contract.ts";
import { decide, identityOf, newestPending, resolutionsIn, standingIn, withoutApprovals } from "./decide.ts";
import { fetchGates } from "./fetch.ts";
import { approveLine, closingLine, linesOf, PLAN_DIGEST, readGateLines } from "./lines.ts";
import type { GateLine } from "./lines.ts";
import { asksFor, pendingLine } from "./request.ts";
import { loadRules } from "./rules.ts";
import type { GateRules } from "./rules.ts";
import { voidedInHistory } from "./voided.ts";

const REVIVED = "an approval that the ledger's history shows to be spent or expired";

/** What a signed gate with no plan of its own is bound to, so that its seal can't open another workspace, member or commit. */
async function implicitPlan(plugin: Plugin, { workspace, prefix }: LedgerPlace, op: string): Promise<string> {
  const commit = await (await plugin.resolve(gitService)).open().resolve("HEAD");
  const subject = { commit, member: prefix, op, workspace: workspace?.name ?? null };
  const hash = createHash("sha256").update(sortedJson({ kind: "op-gate", subject }));
  return `jcs1-sha256:${hash.digest("hex")}`;
}

/** An approval that the remote has may have been spent by another clone, and only the remote can say. */
async function requireLocalApprovals(
  rules: GateRules,
  path: string,
  request: GateRequest,
  lines: readonly GateLine[],
): Promise<void> {
  const { op, gate, planDigest, quorum } = request;
  const ledger = await rules.plugin.resolve(ledgerService);
  const { records } = await readGateLines(await ledger.read("remote"), path, op);
  const shared = new Set(resolutionsIn(records).map(identityOf));
  const local = withoutApprovals(lines, shared);
  if (decide(rules, local, { planDigest, quorum }).passed) return;
  throw new ChantError(
    "ledger-unreachable",
    `the remote is unreachable, so the approval of "${gate}" may be spent`,
    {
      remedy: "Run again once the remote is back, or approve the gate again in this clone.",
    },
  );
}

export default async function reach(from: Plugin, given: GateRequest): Promise<PassedGate | WaitingGate> {
  if (given.planDigest !== undefined && !PLAN_DIGEST.test(given.planDigest)) {
    throw new ChantError("gate-plan-invalid", `the plan of the gate "${given.gate}" is not a digest`, {
      remedy: "Give it the out.digest of an earlier step.",
    });
  }
  const rules = await loadRules(from);
  const { plugin } = rules;
  const ledger = await plugin.resolve(ledgerService);
  const place = await ledger.locate(given.dir);
  const isSigned = rules.ruleOf(given.gate) !== undefined;
  const planDigest = given.planDigest ?? (isSigned ? await implicitPlan(plugin, place, given.op) : undefined);
  const request = { ...given, planDigest };

  const { state, warning } = await fetchGates(ledger);
  const path = ledger.pathOf(place.prefix, { kind: "gates", name: request.op });
  const snapshot = await ledger.read();
  const { records } = await readGateLines(snapshot, path, request.op);
  const written = linesOf(records, request.gate, request.environment);
  // Anyone who can push can write an unsigned approval afresh, so only signed ones are worth reviving.
  const revived = await voidedInHistory(snapshot, path, request, isSigned ? standingIn(written) : []);
  const lines = withoutApprovals(written, revived);
  const { passed, approvals, needed, ignored } = decide(rules, lines, { planDigest, quorum: request.quorum });
  if (passed) {
    if (isSigned && state === "unreachable") await requireLocalApprovals(rules, path, request, lines);
    const spent = (): PendingLine => ({ ...closingLine(request), runId: request.runId, spent: true });
    return { passed, approvals, warning, spend: () => ({ path, mode: "append", record: spent() }) };
  }

  // A new request outdates a revived approval, so that `status` stops counting it too.
  const newest = newestPending(lines);
  const stands = newest !== undefined && asksFor(newest, request) && revived.size === 0;
  const pending = stands ? newest : pendingLine(plugin, request);
  if (!stands)
    await ledger.write({
      message: "Pending gate record",
      changes: [{ path, mode: "append", record: pending }],
    });
  return {
    passed,
    pending,
    approvals: stands ? approvals : [],
    needed,
    warning,
    ignored: [...ignored.values(), ...(revived.size > 0 ? [REVIVED] : [])],
    approve: approveLine(pending, isSigned),
  };
}
