import type { Identity } from "chant-host/contracts/identity";
import { ChantError, pluginDisabled } from "chant-host/plugin";
import type { ApproveInput, PendingLine, ResolutionLine } from "../../contract.ts";
import { originOf, pullRequestUrl } from "../channel.ts";
import { GATE_NAMESPACE, signedMessage } from "../lines.ts";
import type { GateRules } from "../rules.ts";
import { approverOf } from "./input.ts";

/** Whether the approval overrides the rule that a model may not approve the gate it reached. Throws if it may not. */
function overridesOrigin(origin: string, pending: PendingLine | undefined, input: ApproveInput): boolean {
  const isBarred = origin === "mcp" && pending?.neverOverMcp === true;
  const isSame = origin !== "cli" && pending?.origin === origin;
  if (!isBarred && (!isSame || input.allowSameOrigin)) return isSame;
  const why = isBarred
    ? "is never approved over mcp"
    : `was reached over ${origin}, and this approval came the same way`;
  throw new ChantError("gate-same-origin", `the gate "${input.gate}" ${why}`, {
    remedy: `Approve it from a terminal${isBarred ? "" : ", or pass --allow-same-origin"}.`,
  });
}

function requireAnswerable(pending: PendingLine | undefined, { gate }: ApproveInput): void {
  if (pending && Date.parse(pending.timestamp) > Date.now()) {
    throw new ChantError("gate-not-pending", `the gate "${gate}" is pending only from ${pending.timestamp}`, {
      remedy: "One of the clocks is wrong. Correct it, or approve after that time.",
    });
  }
}

async function sealed(
  identity: Identity | null,
  line: ResolutionLine,
  key: string | true,
): Promise<ResolutionLine> {
  if (!identity) {
    throw pluginDisabled("identity", '--sign needs the plugin "identity", which is disabled', {
      atBase: true,
    });
  }
  const statement = { principal: line.resolvedBy, namespace: GATE_NAMESPACE, message: signedMessage(line) };
  return { ...line, seal: await identity.seal(statement, key) };
}

export async function resolutionFor(
  { plugin, identity }: GateRules,
  pending: PendingLine | undefined,
  input: ApproveInput,
): Promise<ResolutionLine> {
  requireAnswerable(pending, input);
  const { op, gate, note, relayedBy, role = [] } = input;
  const origin = originOf(plugin);
  const line: ResolutionLine = {
    version: 1,
    op,
    gate,
    environment: pending?.environment,
    planDigest: input.plan ?? pending?.planDigest,
    resolvedBy: approverOf(plugin, input),
    approver: { kind: input.agent ? "agent" : "human", roles: role.length > 0 ? role : undefined },
    timestamp: new Date().toISOString(),
    origin,
    sameOriginOverride: overridesOrigin(origin, pending, input) || undefined,
    url: input.url ?? pullRequestUrl(plugin),
    note,
    relayedBy,
  };
  return input.sign === undefined ? line : sealed(identity, line, input.sign);
}
