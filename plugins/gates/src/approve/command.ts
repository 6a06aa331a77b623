import { count } from "@chant-host/lib/text";
import { ledgerService } from "chant-host/contracts/ledger";
import type { CommandCall, CommandResult, Plugin } from "chant-host/plugin";
import type { ApproveDocument, ApproveInput, PendingLine } from "../../contract.ts";
import { originOf } from "../channel.ts";
import { decide, isLive } from "../decide.ts";
import { closingLine, isPending, linesOf, quorumOf, readGateLines } from "../lines.ts";
import type { GateLine } from "../lines.ts";
import { loadRules } from "../rules.ts";
import { checkInput } from "./input.ts";
import { resolutionFor } from "./resolution.ts";
import { chooseTarget } from "./target.ts";

type Planned = Omit<ApproveDocument, "push">;

function planExpiry(plugin: Plugin, pending: PendingLine | undefined, { gate }: ApproveInput): Planned {
  const standing = { approvals: 0, needed: quorumOf(pending)?.count ?? 1 };
  if (!pending || !isLive(pending))
    return { ...standing, record: null, warnings: [`the gate "${gate}" has no live request to expire`] };
  const record = { ...closingLine(pending), approval: pending.approval, origin: originOf(plugin) };
  return { ...standing, record, warnings: [] };
}

async function planApproval(
  plugin: Plugin,
  lines: readonly GateLine[],
  input: ApproveInput,
): Promise<Planned> {
  const { op, gate, env } = input;
  const pending = chooseTarget(lines, input);
  const record = await resolutionFor(plugin, pending, input);
  const question = { planDigest: (pending ?? record).planDigest, quorum: quorumOf(pending) };
  const after = [...linesOf(lines, gate, record.environment), record];
  const { approvals, needed, ignored } = decide(await loadRules(plugin), after, question);

  const warnings = [
    ignored.has(record) && `this approval does not open the gate: ${ignored.get(record)}`,
    !pending && `no run of ${op} is waiting at "${gate}"; check both names`,
    !pending && env !== undefined && `so the approval has no environment, and opens nothing in ${env}`,
    pending && !isLive(pending) && `the request had expired at ${pending.expiresAt}`,
  ];
  return {
    record,
    approvals: approvals.length,
    needed,
    warnings: warnings.filter((text) => typeof text === "string"),
  };
}

function describe({ record, approvals, needed, warnings }: Planned): string {
  if (!record) return "Nothing was written.";
  const gate = `"${record.gate}" of ${record.op}${record.environment === undefined ? "" : ` in ${record.environment}`}`;
  if (isPending(record)) return `Expired the gate ${gate}. Earlier approvals no longer count.`;
  const plan = record.planDigest === undefined ? [] : [`Plan: ${record.planDigest}`];
  const next =
    approvals >= needed && warnings.length === 0
      ? "The next run goes through."
      : `The gate has ${approvals} of ${count(needed, "approval")}.`;
  return [
    `${record.resolvedBy} approved the gate ${gate}${record.seal ? ", with a seal" : ""}.`,
    ...plan,
    next,
  ].join("\n");
}

export default async function approve({
  plugin,
  input,
  terminal,
}: CommandCall<ApproveInput>): Promise<CommandResult<ApproveDocument>> {
  checkInput(plugin, input);
  const ledger = await plugin.resolve(ledgerService);
  const path = ledger.pathOf((await ledger.locate()).prefix, { kind: "gates", name: input.op });
  const fetched = await ledger.fetch();
  if (fetched.warning) terminal.note(`warning: ${fetched.warning}`);
  const { records } = await readGateLines(await ledger.read(), path, input.op);

  const planned = input.expire
    ? planExpiry(plugin, chooseTarget(records, input), input)
    : await planApproval(plugin, records, input);
  const { record } = planned;
  if (record) {
    const [message, by] = isPending(record)
      ? ["Pending gate record"]
      : ["Gate resolution record", record.resolvedBy];
    await ledger.write({ message, by, changes: [{ path, mode: "append", record }] });
  }
  const push = record && (fetched.state === "no-remote" ? fetched : await ledger.push());
  const warnings = push?.warning ? [...planned.warnings, push.warning] : planned.warnings;
  for (const warning of warnings) terminal.note(`warning: ${warning}`);
  const data = { ...planned, push, warnings };
  return { data, text: () => describe(planned) };
}
