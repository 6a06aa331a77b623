import { historyService } from "chant-host/contracts/history";
import type { StatusContext, StatusSectionContent } from "chant-host/contracts/status";
import { inject } from "chant-host/plugin";
import type { Injected } from "chant-host/plugin";
import { extensionsOf } from "chant-host/plugin-kit";
import { replicateField } from "../../contract.ts";
import { policyOf } from "./policy.ts";
import { readState, stateText } from "./state.ts";

const services = { histories: historyService };

async function statusSection(
  { plugin, histories }: Injected<typeof services>,
  { workspace }: StatusContext,
): Promise<StatusSectionContent> {
  const policy = policyOf(workspace);
  if (!policy) return {};
  const replication = await readState(histories.of(plugin.git.open(workspace.root)), policy);
  const { box, ...resolved } = policy;
  const replicate = { ...resolved, ...extensionsOf(workspace.values(replicateField)[0]?.value ?? {}) };
  return {
    document: { replication },
    box: ({ name }) => (name === box ? { replicate } : undefined),
    text: (style) => stateText(replication, style),
  };
}

export default inject(services, statusSection);
