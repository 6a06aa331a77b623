import type { Member, Workspace } from "chant-host/plugin";
import { placeOf } from "chant-host/plugin-kit";
import { describeUnfollowed } from "../../../shared/unfollowed.ts";
import type { GraphDependency } from "../../contract.ts";
import type { GraphCall } from "./services.ts";

/** What the members that were asked for depend on. */
export async function readDependencies(
  { dependencies, input, terminal }: GraphCall,
  workspace: Workspace,
  members: readonly Member[],
): Promise<GraphDependency[]> {
  if (!dependencies || input.dryRun) return [];
  const graph = await dependencies.graph(workspace);
  const chosen = new Set<Member | null>(members);
  for (const { location, message } of graph.problems.filter(({ node }) => chosen.has(node.member)))
    terminal.note(
      `${placeOf({ ...location, file: graph.shown(location.file) })}: ${message}, so an edge may be missing`,
    );
  // The part that draws links speaks for that plugin.
  for (const id of graph.unfollowed)
    if (id !== "links") terminal.note(`${terminal.style.yellow("warning")}: ${describeUnfollowed(id)}`);

  const rows: GraphDependency[] = [];
  for (const { from, to, edge } of await graph.memberEdges({ links: false })) {
    const { type, ecosystem, development, file } = edge;
    if (chosen.has(from) && type !== "link" && type !== "contains")
      rows.push({ from: from.name, to: to.name, type, ecosystem, development, file: graph.shown(file) });
  }
  return rows;
}
