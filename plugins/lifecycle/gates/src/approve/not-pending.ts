import { join } from "node:path";
import type { LedgerSnapshot } from "chant-host/contracts/ledger";
import { ChantError } from "chant-host/plugin";
import { pathFrom } from "chant-host/plugin-kit";
import type { ApproveInput, PendingLine } from "../../contract.ts";
import { isLive } from "../decide.ts";
import { readGateLines, samePlan, shellWord } from "../lines.ts";
import type { GateLine } from "../lines.ts";
import type { GateRules } from "../rules.ts";
import { openRequests } from "./target.ts";

const MAX_MEMBERS_NAMED = 5;

function isAnswered(pending: PendingLine, { env, plan }: ApproveInput): boolean {
  const isThere = env === undefined || (pending.environment ?? env) === env;
  return isLive(pending) && isThere && (plan === undefined || samePlan(pending.planDigest, plan));
}

/** The members where such a run waits, each with its directory as the user would type it. */
async function waitingMembers(
  { plugin, ledger }: GateRules,
  snapshot: LedgerSnapshot,
  input: ApproveInput,
): Promise<{ name: string; dir: string }[]> {
  const { workspace } = await ledger.locate();
  if (!workspace) return [];
  const prefixOf = await ledger.prefixes(workspace);
  const found = workspace.members.map(async (member) => {
    const path = ledger.pathOf(prefixOf(member), { kind: "gates", name: input.op });
    const { records } = await readGateLines(snapshot, path, input.op);
    const waits = openRequests(records, input.gate).some((pending) => isAnswered(pending, input));
    return waits ? [{ name: member.name, dir: pathFrom(plugin.cwd, join(workspace.root, member.dir)) }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** With no request here, only a named plan can be approved, and not one that another member is waiting for. */
export async function requireApprovableAhead(
  rules: GateRules,
  snapshot: LedgerSnapshot,
  lines: readonly GateLine[],
  input: ApproveInput,
): Promise<void> {
  const { op, gate, env, plan } = input;
  const members = (await waitingMembers(rules, snapshot, input)).slice(0, MAX_MEMBERS_NAMED);
  if (members.length > 0) {
    const names = members.map(({ name }) => `"${name}"`).join(" and ");
    const moves = members.map(({ dir }) => `\`cd ${shellWord(dir)}\``).join(" or ");
    throw new ChantError(
      "gate-not-pending",
      `${op} is waiting at the gate "${gate}" in the member ${names}, not here`,
      {
        remedy: `Approve it there, after ${moves}.`,
      },
    );
  }
  if (plan !== undefined) return;
  const reached = new Set(lines.map((line) => line.gate));
  const closest = reached.has(gate) ? undefined : rules.plugin.json.closest(gate, reached);
  const where = env === undefined ? "" : ` in ${env}`;
  throw new ChantError("gate-not-pending", `no run of ${op} is waiting at the gate "${gate}"${where}`, {
    remedy: closest
      ? `Did you mean ${closest}?`
      : "Run it first, or name the plan with --plan to approve before any run.",
  });
}
