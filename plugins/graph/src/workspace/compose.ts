import { loadSections } from "@chant-host/lib/sections";
import { compareText } from "@chant-host/lib/text";
import { ChantError, jsonService } from "chant-host/plugin";
import type { CommandCall, JsonObject, Member, Workspace } from "chant-host/plugin";
import { graphSectionPoint } from "../../contract.ts";
import type { GraphBody, GraphDocument, GraphInput } from "../../contract.ts";
import { groupsOf, idsBy } from "../project/groups.ts";
import { resolveLinks } from "./links.ts";
import type { Part } from "./part.ts";
import { readParts } from "./parts.ts";

type Call = CommandCall<GraphInput>;

async function chosenMembers({ plugin, input }: Call, workspace: Workspace): Promise<readonly Member[]> {
  const names = new Set(input.member?.flatMap((list) => list.split(",")).map((name) => name.trim()));
  if (names.size === 0) return workspace.members;
  const unknown = [...names].find((name) => !workspace.member(name));
  if (unknown === undefined) return workspace.members.filter(({ name }) => names.has(name));

  const likely = (await plugin.resolve(jsonService)).closest(
    unknown,
    workspace.members.map(({ name }) => name),
  );
  throw new ChantError("declaration-invalid", `--member names "${unknown}", which is no member`, {
    remedy: likely ? `Did you mean "${likely}"?` : "`chant workspace ls` lists the members.",
  });
}

function merge(parts: readonly Part[]): Omit<GraphBody, "version"> {
  const contents = parts.map(({ content }) => content).filter((content) => content !== undefined);
  const nodes = contents.flatMap((content) => content.nodes).sort((a, b) => compareText(a.id, b.id));
  return {
    nodes,
    edges: contents.flatMap(({ edges }) => edges),
    exports: contents.flatMap(({ exports }) => exports),
    imports: contents.flatMap(({ imports }) => imports),
    groups: { byMember: idsBy(nodes, "member"), ...groupsOf(nodes) },
  };
}

export async function composeWorkspace(
  call: Call,
  workspace: Workspace,
): Promise<{ document: GraphDocument; failures: string[] }> {
  const parts = await readParts(call, workspace, await chosenMembers(call, workspace));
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
    ...merge(parts),
    links: links.concat(sections.contents.flatMap((section) => (section.links ?? []) as JsonObject[])),
    collectors: parts.flatMap(({ collectors }) => collectors ?? []),
    ...sections.merged("document"),
  };
  return { document, failures: [...parts, ...sections.contents].flatMap(({ failures }) => failures ?? []) };
}
