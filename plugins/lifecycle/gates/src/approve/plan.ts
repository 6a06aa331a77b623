import type { LedgerSnapshot } from "chant-host/contracts/ledger";
import { ChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { opNamesPoint } from "../../contract.ts";
import type { ApproveDocument, ApproveInput, PendingLine } from "../../contract.ts";
import { originOf } from "../channel.ts";
import { withoutClaimed } from "../claims.ts";
import { decide, isLive } from "../decide.ts";
import { forecast } from "../forecast.ts";
import { closingLine, linesOf, quorumOf, samePlan } from "../lines.ts";
import type { GateLine } from "../lines.ts";
import { findApart } from "../published.ts";
import { pendingLine } from "../request.ts";
import { loadRules } from "../rules.ts";
import type { GateRules } from "../rules.ts";
import { requireApprovableAhead } from "./not-pending.ts";
import { resolutionFor } from "./resolution.ts";
import { chooseTarget } from "./target.ts";

export interface Planned extends Omit<ApproveDocument, "push"> {
  /** A request to write before the record, for a component that has none. */
  readonly opened?: PendingLine;
  /** Whether the record counts towards the gate. */
  readonly counts: boolean;
}

export function planExpiry(plugin: Plugin, lines: readonly GateLine[], input: ApproveInput): Planned {
  const pending = chooseTarget(lines, input);
  const standing = { approvals: 0, needed: quorumOf(pending)?.count ?? 1, counts: false };
  if (!pending || !isLive(pending))
    return {
      ...standing,
      record: null,
      warnings: [`the gate "${input.gate}" has no live request to expire`],
    };
  const record = { ...closingLine(pending), approval: pending.approval, origin: originOf(plugin) };
  return { ...standing, record, warnings: [] };
}

async function isOp(plugin: Plugin, name: string): Promise<boolean> {
  const answers = plugin.contributions(opNamesPoint).map(async (source) => (await source.load())(name));
  return (await Promise.all(answers)).includes(true);
}

/** Whether a component's request is over, so that a new one disturbs nobody. */
function isSettled(
  rules: GateRules,
  lines: readonly GateLine[],
  pending: PendingLine,
  plan: string,
): boolean {
  const { gate, environment, planDigest } = pending;
  if (environment === undefined) return false;
  if (!isLive(pending)) return true;
  const question = { planDigest, quorum: quorumOf(pending) };
  return !samePlan(planDigest, plan) && decide(rules, linesOf(lines, gate, environment), question).passed;
}

/** An approval takes its environment from a request. So one that comes before any run opens the request itself. */
async function requestAhead(
  rules: GateRules,
  lines: readonly GateLine[],
  pending: PendingLine | undefined,
  { op, gate, env, plan }: ApproveInput,
): Promise<PendingLine | undefined> {
  const { plugin } = rules;
  if (env === undefined || plan === undefined) return undefined;
  if (pending ? !isSettled(rules, lines, pending, plan) : await isOp(plugin, op)) return undefined;
  const request = { op, gate, environment: env, planDigest: plan, quorum: quorumOf(pending) };
  return { ...pendingLine(plugin, request), neverOverMcp: pending?.neverOverMcp };
}

/** Only an approval of another plan, ahead of its run, has anything to wait for. */
function refuseIfExpired(pending: PendingLine | undefined, { op, gate, plan }: ApproveInput): void {
  if (!pending || isLive(pending) || !samePlan(pending.planDigest, plan ?? pending.planDigest)) return;
  throw new ChantError("gate-expired", `the request at the gate "${gate}" expired at ${pending.expiresAt}`, {
    remedy: `Run ${op} again, and approve its new request. For a component, give --env and --plan.`,
  });
}

export async function planApproval(
  plugin: Plugin,
  snapshot: LedgerSnapshot,
  lines: readonly GateLine[],
  input: ApproveInput,
): Promise<Planned> {
  const { op, gate } = input;
  const rules = await loadRules(plugin);
  const found = chooseTarget(lines, input);
  if (!found) await requireApprovableAhead(rules, snapshot, lines, input);
  const opened = await requestAhead(rules, lines, found, input);
  const pending = opened ?? found;
  refuseIfExpired(pending, input);
  const record = await resolutionFor(rules, pending, input);

  const after = [...linesOf(lines, gate, record.environment), ...(opened ? [opened] : []), record];
  const { prefix } = await rules.ledger.locate();
  const question = {
    prefix,
    op,
    gate,
    planDigest: (pending ?? record).planDigest,
    quorum: quorumOf(pending),
  };
  const isGuarded = rules.ruleOf(gate) !== undefined || question.quorum !== undefined;
  const { approvals, needed, ignored, objection } = await forecast(
    rules,
    await withoutClaimed(rules, after),
    question,
    () => findApart(rules, { ask: isGuarded }),
  );
  const warnings: string[] = [];
  if (objection) warnings.push(`${objection.message}. ${objection.remedy}`);
  else if (ignored.has(record)) warnings.push(`this approval does not open the gate: ${ignored.get(record)}`);
  if (!found) warnings.push(`no run of ${op} is waiting at "${gate}", so check both names`);
  return { record, opened, counts: !ignored.has(record), approvals: approvals.length, needed, warnings };
}
