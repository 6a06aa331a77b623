import type { JsonObject, Member, Workspace } from "chant-host/plugin";
import { loadSections } from "chant-host/plugin-kit";
import { graphSectionPoint } from "../../contract.ts";
import type { GraphDocument } from "../../contract.ts";
import { readDependencies } from "./dependencies.ts";
import { resolveLinks } from "./links.ts";
import { merge } from "./merge.ts";
import { readParts } from "./parts.ts";
import type { GraphCall } from "./services.ts";

export async function composeWorkspace(
  call: GraphCall,
  workspace: Workspace,
  chosen: readonly Member[],
): Promise<{ document: GraphDocument; failures: string[] }> {
  const parts = await readParts(call, workspace, chosen);
  const links: GraphDocument["links"] = await resolveLinks(call, workspace, parts);
  const context = { workspace, input: { ...call.input } };
  const contributions = call.plugin.contributions(graphSectionPoint, context);
  const sections = await loadSections(contributions, (section) => section(context));
  const keysOf = sections.mergedFor<Member>("member");

  const document: GraphDocument = {
    at: workspace.at,
    version: 1,
    workspace: { name: workspace.name, root: workspace.displayRoot },
    members: parts.map(({ member, entry }) => Object.assign(entry, keysOf(member))),
    ...merge(parts.flatMap(({ content }) => content ?? [])),
    links: links.concat(sections.contents.flatMap((section) => (section.links ?? []) as JsonObject[])),
    dependencies: await readDependencies(call, workspace, chosen),
    collectors: parts.flatMap(({ collectors }) => collectors ?? []),
    ...sections.merged("document"),
  };
  return { document, failures: [...parts, ...sections.contents].flatMap(({ failures }) => failures ?? []) };
}
