import { ChantError, inject } from "chant-host/plugin";
import type { CommandHandler, Member, Style, Workspace } from "chant-host/plugin";
import { groupBy, joinPath, pathFrom, placeOf, table, unknownMember } from "chant-host/plugin-kit";
import { describeUnfollowed } from "../../../shared/unfollowed.ts";
import { dependenciesService } from "../../contract.ts";
import type { DependencyGraph, Edge, PackageNode, PossibleLink, Step, WhyDocument } from "../../contract.ts";
import { shownAt } from "../checks/finding.ts";
import { shortestPath } from "../graph/search.ts";
import type { Neighbours } from "../graph/search.ts";

const VERBS: Readonly<Record<Edge["type"], string>> = {
  dependency: "depends on",
  contains: "contains",
  link: "links to",
  input: "reads from",
  "generator-source": "generates from",
};

/** What the declaration states holds for every package of a member, and a link reaches every package of its producer. */
function neighboursIn(graph: DependencyGraph, edges: readonly Edge[]): Neighbours {
  const stated = groupBy(edges, (edge) => (edge.ecosystem === null ? edge.from.member : edge.from));
  return (node) => {
    const declared = (node.member && stated.get(node.member)) ?? [];
    const widened = declared.flatMap((edge) => {
      const ends = edge.type === "link" && edge.to.member ? graph.nodesOf(edge.to.member) : [edge.to];
      return ends.map((to) => ({ ...edge, from: node, to }));
    });
    return [...(stated.get(node) ?? []), ...widened];
  };
}

type DoubtedEdge = Edge & Pick<Step, "doubt">;

function possibleEdges(workspace: Workspace, graph: DependencyGraph, link: PossibleLink): DoubtedEdge[] {
  const top = (member: Member): PackageNode => graph.nodesOf(member)[0] as PackageNode;
  const file = joinPath(pathFrom(workspace.repositoryTree.root, workspace.root), workspace.file);
  return link.producers.map((producer) => ({
    type: "link",
    from: top(link.consumer),
    to: top(producer),
    ecosystem: null,
    development: false,
    file,
    location: () => ({ ...workspace.document.locate(link.consumer.pointer), file }),
    doubt: link.reasonFor(producer),
  }));
}

function stepOf(graph: DependencyGraph, edge: DoubtedEdge): Step {
  const end = ({ member, dir }: PackageNode): Step["from"] => ({
    member: member?.name ?? null,
    dir: graph.shown(dir),
  });
  const { type, ecosystem, development } = edge;
  return {
    from: end(edge.from),
    to: end(edge.to),
    type,
    ecosystem,
    development,
    location: shownAt(graph, edge.location()),
    ...(edge.doubt === undefined ? {} : { doubt: edge.doubt }),
  };
}

function pathText(
  path: readonly Step[],
  dirOf: (member: string) => string | undefined,
  style: Style,
): string {
  const label = ({ member, dir }: Step["from"]): string => {
    if (member === null) return dir;
    return dirOf(member) === dir ? member : `${member} (${dir})`;
  };
  const rows = path.map(({ from, to, type, ecosystem, development, location, doubt }) => {
    if (doubt !== undefined) return [label(from), "may link to", label(to), doubt];
    const notes = [ecosystem, development && "development"].filter(Boolean).join(", ");
    return [label(from), notes ? `${VERBS[type]} (${notes})` : VERBS[type], label(to), placeOf(location)];
  });
  return table(style, ["FROM", "HOW", "TO", "WHERE"], rows);
}

export const why: CommandHandler<{ from: string; to: string; at?: string }, WhyDocument> = inject(
  { dependencies: dependenciesService },
  async ({ plugin, dependencies }, { input, terminal }) => {
    const workspace = await plugin.workspaces.read({ at: input.at });
    const [from, to] = [workspace.member(input.from), workspace.member(input.to)];
    if (!from || !to) throw await unknownMember(plugin, from ? input.to : input.from, workspace.members);
    if (from === to)
      throw new ChantError("usage-invalid", "the two members are the same", { remedy: "Name two members." });

    const graph = await dependencies.graph(workspace);
    for (const id of graph.unfollowed)
      terminal.note(`${terminal.style.yellow("warning")}: ${describeUnfollowed(id)}`);
    const edges = await graph.edges();
    const search = (start: Member, goal: Member, among = edges): Edge[] | null => {
      const edgesFrom = neighboursIn(graph, among);
      // What only a package's tests use is nothing to its dependants.
      const stepsFrom: Neighbours = (node) =>
        edgesFrom(node).filter(({ testOnly }) => !testOnly || node.member === start);
      return shortestPath(graph.nodesOf(start), ({ member }) => member === goal, stepsFrom);
    };
    const possible = await dependencies.possibleLinks(workspace);
    const found =
      search(from, to) ??
      search(from, to, edges.concat(possible.flatMap((link) => possibleEdges(workspace, graph, link))));
    const path = found?.map((edge) => stepOf(graph, edge)) ?? null;

    const text = (style: Style): string => {
      if (path) return pathText(path, (name) => workspace.member(name)?.dir, style);
      const reverse = search(to, from) ? `, but ${to.name} depends on ${from.name}` : "";
      return `${from.name} does not depend on ${to.name}${reverse}.`;
    };
    return { data: { from: from.name, to: to.name, path }, text, exitCode: path ? 0 : 1 };
  },
);
