import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, ContractHeader, Injected } from "chant-host/plugin";
import { liveUnsupported } from "../../../shared/live.ts";
import type { GraphDocument, GraphInput } from "../../contract.ts";
import { composeWorkspace } from "../workspace/compose.ts";
import { graphServices } from "../workspace/services.ts";
import { deliver } from "./deliver.ts";

const LIVE_OPTIONS = ["live", "overlay", "traffic"];
const SCHEMA = "https://intentius.io/chant/schemas/workspace/graph/v1/graph.schema.json";

async function workspaceGraph(
  services: Injected<typeof graphServices>,
  call: CommandCall<GraphInput>,
): Promise<CommandResult<GraphDocument>> {
  const { plugin, input, terminal } = call;
  const { selection, dependencies } = services;
  const live = LIVE_OPTIONS.find((option) => Reflect.get(input, option));
  if (live) throw liveUnsupported(`--${live}`);

  const place = await plugin.workspaces.locate({ at: input.at });
  const workspace = await (place && dependencies
    ? dependencies.load(place)
    : plugin.workspaces.read({ at: input.at }));
  const selected = await selection.members(workspace, input);
  // A page lights a change up among the members that it spares.
  const lit = input.format === "html" && input.affected ? selected : null;
  const chosen = lit ? await selection.members(workspace, { ...input, affected: undefined }) : selected;
  const { document, failures } = await composeWorkspace({ ...services, input, terminal }, workspace, chosen);
  for (const failure of failures) terminal.note(failure);

  // The host adds the header to what is printed, but a file needs it too.
  const header: ContractHeader = { $schema: SCHEMA, contract: 1, chant: plugin.host.formatLevel };
  const result = await deliver(call, { ...header, ...document }, async () =>
    (await import("../workspace/draw.ts")).drawWorkspace(document, workspace, lit),
  );
  return { ...result, exitCode: failures.length > 0 ? 1 : 0 };
}

export default inject(graphServices, workspaceGraph);
