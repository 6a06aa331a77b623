import { ledgerService } from "chant-host/contracts/ledger";
import type { Ledger } from "chant-host/contracts/ledger";
import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected } from "chant-host/plugin";
import { count } from "chant-host/plugin-kit";
import { gateApprovedEvent } from "../../contract.ts";
import type { ApproveDocument, ApproveInput } from "../../contract.ts";
import { retireApprovals } from "../claims.ts";
import { fetchGates } from "../fetch.ts";
import { isPending, linesOf, readGateLines } from "../lines.ts";
import { loadRules } from "../rules.ts";
import { noteUnsent } from "../unsent.ts";
import { checkInput } from "./input.ts";
import { planApproval, planExpiry } from "./plan.ts";
import type { Planned } from "./plan.ts";

const services = { ledger: ledgerService };

function describe({ record, approvals, needed, counts }: Planned): string {
  if (!record) return "Nothing was written.";
  const where = record.environment === undefined ? "" : ` in ${record.environment}`;
  const gate = `"${record.gate}" of ${record.op}${where}`;
  if (isPending(record)) return `Expired the gate ${gate}. Earlier approvals no longer count.`;
  const plan = record.planDigest === undefined ? [] : [`Plan: ${record.planDigest}`];
  const next =
    counts && approvals >= needed
      ? "The next run goes through, unless its plan or Op has changed."
      : `The gate has ${count(approvals, "approval")}, and needs ${needed}.`;
  const sealed = record.seal ? ", with a seal" : "";
  return [`${record.resolvedBy} approved the gate ${gate}${sealed}.`, ...plan, next].join("\n");
}

async function write(ledger: Ledger, path: string, { opened, record }: Planned): Promise<void> {
  if (!record) return;
  const changes = [...(opened ? [opened] : []), record].map((line) => ({
    path,
    mode: "append" as const,
    record: line,
  }));
  if (isPending(record)) await ledger.write({ message: "Pending gate record", changes });
  else await ledger.write({ message: "Gate resolution record", by: record.resolvedBy, changes });
}

async function approve(
  { ledger }: Injected<typeof services>,
  { plugin, input, terminal }: CommandCall<ApproveInput>,
): Promise<CommandResult<ApproveDocument>> {
  checkInput(plugin, input);
  const path = ledger.pathOf((await ledger.locate()).prefix, { kind: "gates", name: input.op });
  terminal.progress("Fetching the ledger");
  const fetched = await fetchGates(ledger);
  // ssh-keygen may ask for a passphrase on this line.
  terminal.progress(null);
  const hasRemote = fetched.state !== "no-remote";
  if (hasRemote && fetched.warning) terminal.note(`warning: ${fetched.warning}`);

  const snapshot = await ledger.read();
  const { records } = await readGateLines(snapshot, path, input.op);
  const planned = input.expire
    ? planExpiry(plugin, records, input)
    : await planApproval(plugin, snapshot, records, input);
  const { record, opened, approvals, needed } = planned;
  if (record && (opened || isPending(record)))
    await retireApprovals(await loadRules(plugin), linesOf(records, record.gate, record.environment));
  await write(ledger, path, planned);

  terminal.progress("Pushing the ledger");
  const push = record && (hasRemote ? await ledger.push() : fetched);
  const commit = push?.state === "synced" ? null : (await ledger.read()).commit;
  if (record && !isPending(record)) {
    if (commit) await noteUnsent(plugin, record, commit);
    const { op, gate, resolvedBy: by } = record;
    await plugin.emit(gateApprovedEvent, { op, gate, by, approvals, needed });
  }
  const warnings = push?.warning ? [...planned.warnings, push.warning] : planned.warnings;
  for (const warning of warnings) terminal.note(`warning: ${warning}`);
  return { data: { record, approvals, needed, push, warnings }, text: () => describe(planned) };
}

export default inject(services, approve);
