import { compareText, groupBy, oncePer } from "chant-host/plugin-kit";
import type { PendingLine } from "../../contract.ts";
import { withoutClaimed } from "../claims.ts";
import { isLive, newestPending } from "../decide.ts";
import type { Decision } from "../decide.ts";
import { forecast } from "../forecast.ts";
import { approveLine, quorumOf } from "../lines.ts";
import type { GateLine } from "../lines.ts";
import { findApart } from "../published.ts";
import type { GateRules } from "../rules.ts";

export interface GateStatus {
  readonly component: string;
  readonly name: string;
  readonly env: string | null;
  readonly planDigest: string | null;
  readonly state: "approved" | "spent" | "expired" | "superseded" | "pending";
  readonly recordedAt: string;
  readonly expiresAt: string;
  readonly approvals: readonly {
    principal: string;
    channel: string | null;
    relayedBy: string | null;
    at: string;
  }[];
  readonly needed: number;
  readonly signed: { readonly class: string | null } | null;
  readonly approve: string;
}

function stateOf(pending: PendingLine, { passed, superseded }: Decision): GateStatus["state"] {
  if (passed) return "approved";
  if (pending.spent) return "spent";
  if (!isLive(pending)) return "expired";
  return superseded ? "superseded" : "pending";
}

/** A status asks no remote. */
const lastSeenApart = oncePer((rules: GateRules) => findApart(rules, { ask: false }));

async function gateStatus(
  rules: GateRules,
  lines: readonly GateLine[],
  pending: PendingLine,
  prefix: string,
): Promise<GateStatus> {
  const { op, gate, planDigest } = pending;
  const request = { prefix, op, gate, planDigest, quorum: quorumOf(pending) };
  const decision = await forecast(rules, lines, request, () => lastSeenApart(rules));
  const rule = rules.ruleOf(pending.gate);
  return {
    component: pending.op,
    name: pending.gate,
    env: pending.environment ?? null,
    planDigest: pending.planDigest ?? null,
    state: stateOf(pending, decision),
    recordedAt: pending.timestamp,
    expiresAt: pending.expiresAt,
    approvals: decision.approvals.map(({ resolvedBy, origin, relayedBy = null, timestamp }) => {
      return {
        principal: resolvedBy,
        channel: typeof origin === "string" ? origin : null,
        relayedBy,
        at: timestamp,
      };
    }),
    needed: decision.needed,
    signed: rule ? { class: rule.class ?? null } : null,
    approve: approveLine(pending, rule !== undefined),
  };
}

/** Each gate that has been reached in one of the environments, or that has none. */
export async function gatesIn(
  rules: GateRules,
  lines: readonly GateLine[],
  environments: readonly (string | null)[],
  prefix: string,
): Promise<GateStatus[]> {
  const wanted = lines.filter(
    ({ environment }) => environment === undefined || environments.includes(environment),
  );
  const groups = groupBy(wanted, ({ op, gate, environment }) => JSON.stringify([op, gate, environment]));
  const gates = [...groups.values()].map(async (group) => {
    const pending = newestPending(group);
    return pending ? [await gateStatus(rules, await withoutClaimed(rules, group), pending, prefix)] : [];
  });
  return (await Promise.all(gates))
    .flat()
    .sort((a, b) => compareText(a.component, b.component) || compareText(a.name, b.name));
}
