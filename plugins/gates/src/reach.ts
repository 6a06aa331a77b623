import { createHash } from "node:crypto";
import { sortedJson } from "@chant-host/lib/sorted-json";
import { ledgerService } from "chant-host/contracts/ledger";
import type { LedgerPlace } from "chant-host/contracts/ledger";
import { ChantError, gitService } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import type { GateRequest, PassedGate, PendingLine, WaitingGate } from "../contract.ts";
import { originOf, pullRequestUrl } from "./channel.ts";
import { decide, identityOf, isLive, newestPending, resolutionsIn, withoutApprovals } from "./decide.ts";
import { approveLine, closingLine, linesOf, PLAN_DIGEST, readGateLines, samePlan } from "./lines.ts";
import type { GateLine } from "./lines.ts";
import { loadRules } from "./rules.ts";
import type { GateRules } from "./rules.ts";
import { spentInAnyLedger } from "./spent.ts";

const DEFAULT_TIMEOUT_MS = 48 * 60 * 60_000;

/** What a signed gate with no plan of its own is bound to, so that its seal can't open another workspace, member or commit. */
async function implicitPlan(plugin: Plugin, { workspace, prefix }: LedgerPlace, op: string): Promise<string> {
  const commit = await (await plugin.resolve(gitService)).open().resolve("HEAD");
  const subject = { commit, member: prefix, op, workspace: workspace?.name ?? null };
  return `jcs1-sha256:${createHash("sha256")
    .update(sortedJson({ kind: "op-gate", subject }))
    .digest("hex")}`;
}

function pendingLine(plugin: Plugin, request: GateRequest): PendingLine {
  const {
    op,
    gate,
    runId,
    environment,
    planDigest,
    description,
    quorum,
    timeoutMs = DEFAULT_TIMEOUT_MS,
  } = request;
  const now = Date.now();
  return {
    version: 1,
    kind: "pending",
    op,
    gate,
    runId,
    environment,
    planDigest,
    description,
    approval: quorum && { quorum },
    origin: originOf(plugin),
    url: pullRequestUrl(plugin),
    timestamp: new Date(now).toISOString(),
    expiresAt: new Date(now + timeoutMs).toISOString(),
  };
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

  const { state, warning } = await ledger.fetch();
  const path = ledger.pathOf(place.prefix, { kind: "gates", name: request.op });
  const snapshot = await ledger.read();
  const { records } = await readGateLines(snapshot, path, request.op);
  const spentElsewhere = isSigned ? await spentInAnyLedger(ledger, snapshot, request) : new Set<string>();
  const lines = withoutApprovals(linesOf(records, request.gate, request.environment), spentElsewhere);
  const { passed, approvals, needed, ignored } = decide(rules, lines, { planDigest, quorum: request.quorum });
  if (passed) {
    if (isSigned && state === "unreachable") await requireLocalApprovals(rules, path, request, lines);
    const spent = (): PendingLine => ({ ...closingLine(request), runId: request.runId, spent: true });
    return { passed, approvals, warning, spend: () => ({ path, mode: "append", record: spent() }) };
  }

  const newest = newestPending(lines);
  const stands = newest !== undefined && isLive(newest) && samePlan(newest.planDigest, planDigest);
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
    ignored: [...ignored.values()],
    approve: approveLine(pending, isSigned),
  };
}
