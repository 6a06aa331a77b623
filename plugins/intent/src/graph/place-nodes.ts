import { itemsOf } from "@chant-host/lib/load-rules";
import { joinPath } from "@chant-host/lib/paths";
import { generatedField } from "chant-host/contracts/generated";
import { linksService } from "chant-host/contracts/links";
import type { Member, Workspace } from "chant-host/plugin";
import type { GraphBuilder } from "./builder.ts";
import type { Inquiry } from "./gather.ts";
import { regionNodeId } from "./story.ts";

function generatedPaths(workspace: Workspace): Set<string> {
  const entries = itemsOf(workspace, generatedField).filter(({ value }) => !value.handWritten);
  return new Set(entries.map(({ value, member }) => joinPath(member?.dir ?? ".", value.path)));
}

/** Ignored files are left out. */
async function filesIn({ workspace, repository, region }: Inquiry): Promise<string[]> {
  const list =
    workspace.at === null
      ? ["ls-files", "--cached", "--others", "--exclude-standard"]
      : ["ls-tree", "-r", "--name-only", workspace.at];
  const paths = await repository.run(["--literal-pathspecs", ...list, "-z", "--", region.path], {
    cwd: workspace.root,
  });
  return paths
    .split("\0")
    .filter((path) => path !== "" && workspace.tree.typeOf(path) !== null)
    .sort();
}

function addMember(graph: GraphBuilder, { name, dir, kind }: Member): string {
  return graph.node("member", `member:${name}`, { name, dir, memberKind: kind });
}

async function addLinks(graph: GraphBuilder, { plugin, workspace }: Inquiry, member: Member): Promise<void> {
  for (const row of (await (await plugin.optional(linksService))?.rows(workspace)) ?? []) {
    if (row.status === "ambiguous" || ![row.consumer, row.producer].includes(member.name)) continue;
    const link = graph.node("link", `link:${row.consumer}/${row.producer}/${row.output}`, { row });
    const [consumer, producer] = [workspace.member(row.consumer), workspace.member(row.producer)];
    if (consumer) graph.edge("links", addMember(graph, consumer), link);
    if (producer) graph.edge("links", link, addMember(graph, producer));
  }
}

/** The region, its files, its member and that member's links. */
export async function addPlace(graph: GraphBuilder, inquiry: Inquiry): Promise<void> {
  const { workspace, region } = inquiry;
  const generated = generatedPaths(workspace);
  const describe = (path: string): object => ({
    path,
    member: workspace.ownerOf(path)?.name ?? null,
    generated: generated.has(path),
  });

  const { lines, type, node } = region;
  graph.node("region", regionNodeId(region), {
    ...describe(region.path),
    lines,
    at: workspace.at,
    type,
    node,
  });
  for (const path of type === "dir" ? await filesIn(inquiry) : [])
    graph.node("file", `file:${path}`, describe(path));

  const member = workspace.ownerOf(region.path);
  if (!member) return;
  addMember(graph, member);
  await addLinks(graph, inquiry, member);
}
