import { generatedField } from "chant-host/contracts/generated";
import type { Member } from "chant-host/plugin";
import { generatedPaths } from "../../../shared/generated-paths.ts";
import type { GraphBuilder } from "./builder.ts";
import type { Inquiry } from "./gather.ts";
import { regionNodeId } from "./region-facts.ts";

/** Ignored files are left out. */
async function filesIn({ workspace, repository, region }: Inquiry): Promise<string[]> {
  const list =
    workspace.at === null
      ? ["ls-files", "--cached", "--others", "--exclude-standard"]
      : ["ls-tree", "-r", "--name-only", workspace.at];
  const paths = await repository.run(["--literal-pathspecs", ...list, "-z", "--", ...region.parts], {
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

async function addLinks(graph: GraphBuilder, { links, workspace }: Inquiry, member: Member): Promise<void> {
  for (const row of (await links?.rows(workspace)) ?? []) {
    if (row.status === "ambiguous" || ![row.consumer, row.producer].includes(member.name)) continue;
    const link = graph.node("link", `link:${row.consumer}/${row.producer}/${row.output}`, { row });
    const [consumer, producer] = [workspace.member(row.consumer), workspace.member(row.producer)];
    if (consumer) graph.edge("links", addMember(graph, consumer), link);
    if (producer) graph.edge("links", link, addMember(graph, producer));
  }
}

/** The region, its files, its members and their links. */
export async function addPlace(graph: GraphBuilder, inquiry: Inquiry): Promise<void> {
  const { workspace, region } = inquiry;
  const generated = generatedPaths(workspace, generatedField);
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

  for (const member of new Set(region.parts.flatMap((part) => workspace.ownerOf(part) ?? []))) {
    addMember(graph, member);
    await addLinks(graph, inquiry, member);
  }
}
