import { join, posix } from "node:path";
import { ChantError } from "chant-host/plugin";
import type { Member, Workspace } from "chant-host/plugin";
import { leadsOutside, pathFrom, realPathOf } from "chant-host/plugin-kit";
import { graphCommand } from "../../contract.ts";
import type { GraphDocument, GraphNode } from "../../contract.ts";
import { composedEntry } from "./part.ts";
import type { Part } from "./part.ts";
import { withinMember } from "./prefix.ts";
import type { GraphCall } from "./services.ts";

/** Going only downwards is what ends the recursion. */
function directoryOf(workspace: Workspace, member: Member): string {
  const dir = realPathOf(join(workspace.root, member.dir));
  const way = pathFrom(realPathOf(workspace.root), dir);
  if (way !== "." && !leadsOutside(way)) return dir;
  throw new ChantError("placement-invalid", `${member.dir} is not a directory below this workspace`);
}

function nestedNodes({ nodes, members }: GraphDocument): GraphNode[] {
  const dirs = new Map<string | undefined, string>(members.map(({ name, dir }) => [name, dir]));
  return nodes.map((node) => {
    const { member, sourceLoc } = node;
    const file = posix.join(dirs.get(member) ?? ".", sourceLoc?.file ?? "");
    return { ...node, nested: member, sourceLoc: sourceLoc && { ...sourceLoc, file } };
  });
}

/** A nested workspace is read through its own `workspace graph`, with its own plugins. */
export async function readNested(
  { plugin, input, terminal }: GraphCall,
  workspace: Workspace,
  member: Member,
): Promise<Part> {
  const query = { dir: directoryOf(workspace, member), at: workspace.at ?? undefined, env: input.env };
  const note = (line: string): void => terminal.note(`${member.name}/${line}`);
  const { data, exitCode } = await plugin.commands.run(graphCommand, query, { terminal: { note } });

  const nested = {
    name: data.workspace.name,
    contract: 1,
    members: data.members,
    links: data.links,
  } as const;
  return {
    member,
    entry: { ...composedEntry(member, plugin.host.formatLevel), nested },
    content: withinMember(member.name, { ...data, nodes: nestedNodes(data) }),
    collectors: data.collectors.map((collector) => ({
      ...collector,
      member: `${member.name}/${collector.member}`,
    })),
    failures: exitCode === 0 ? [] : [`${member.name}: part of this nested workspace could not be read`],
  };
}
