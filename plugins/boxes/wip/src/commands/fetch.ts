import { ledgerService } from "chant-host/contracts/ledger";
import { inject, optional } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected } from "chant-host/plugin";
import type { FetchDocument } from "../../contract.ts";
import { warn } from "../notes.ts";
import { fetchReplicas } from "../replication/fetch.ts";
import { requirePolicy } from "../replication/policy.ts";

const services = { ledger: optional(ledgerService) };

async function fetch(
  { ledger }: Injected<typeof services>,
  { plugin, terminal }: CommandCall<object>,
): Promise<CommandResult<FetchDocument>> {
  const policy = await requirePolicy(plugin);
  terminal.progress(`Fetching from ${policy.remote}`);
  const { refs, failed } = await fetchReplicas(ledger, plugin.git.open(), policy);
  terminal.progress(null);
  if (failed !== null) warn(terminal, [`${policy.remote} is unreachable: ${failed}`]);
  return { data: { action: "fetch", policy, refs, failed }, exitCode: failed === null ? 0 : 1 };
}

export default inject(services, fetch);
