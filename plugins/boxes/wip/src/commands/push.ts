import { historyService } from "chant-host/contracts/history";
import { screenService } from "chant-host/contracts/secrets";
import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected } from "chant-host/plugin";
import type { PushDocument } from "../../contract.ts";
import { pushNotes, warn } from "../notes.ts";
import { forgetLostRefs } from "../replication/forget-lost.ts";
import { requirePolicy } from "../replication/policy.ts";
import { replicate } from "../replication/push.ts";

const services = { screen: screenService, histories: historyService };

async function push(
  { screen, histories }: Injected<typeof services>,
  { plugin, terminal }: CommandCall<object>,
): Promise<CommandResult<PushDocument>> {
  const policy = await requirePolicy(plugin);
  terminal.progress(`Pushing to ${policy.remote}`);
  const repository = histories.of(plugin.git.open());
  await forgetLostRefs(repository, policy);
  const replication = await replicate(screen, repository, policy);
  terminal.progress(null);
  warn(terminal, pushNotes(screen, replication));
  return { data: { action: "push", policy, replication }, exitCode: replication.rejected.length > 0 ? 1 : 0 };
}

export default inject(services, push);
