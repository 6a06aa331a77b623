import { posix } from "node:path";
import type { Plugin, Workspace } from "chant-host/plugin";
import { groupBy } from "chant-host/plugin-kit";
import type { DependencyGraph, Edge, PackageNode, Problem } from "../../contract.ts";
import { touchedBy } from "../change/touches.ts";
import type { Listing } from "../files/listing.ts";
import { readLinks } from "./declared.ts";
import { betweenMembers } from "./member-edges.ts";
import { readParts } from "./parts.ts";
import type { Parts } from "./parts.ts";
import { unfollowedIn } from "./unfollowed.ts";

const NO_EDGES: readonly Edge[] = [];

function problemsIn({ nodes, nesting }: Parts): Problem[] {
  const problems: Problem[] = [];
  for (const node of nodes.all) {
    for (const {
      ecosystem,
      manifest,
      package: { doubts },
    } of node.descriptions) {
      if (!doubts || nesting.mayBeBroken(node)) continue;
      for (const { message, location } of doubts)
        problems.push({
          node,
          ecosystem,
          message,
          location: location ?? { file: manifest.path, line: 1, column: 1 },
        });
    }
  }
  return problems;
}

export async function readGraph(
  plugin: Plugin,
  workspace: Workspace,
  listing: Listing,
): Promise<DependencyGraph> {
  const parts = await readParts(plugin, workspace, listing);
  const { nodes, nesting, wiring, declared, inputs } = parts;
  let byTarget: Map<PackageNode, Edge[]> | undefined;
  let allEdges: Promise<Edge[]> | undefined;

  const withoutLinks = (): Edge[] => wiring.edges.concat(inputs.edges(nodes, listing.files));
  async function collectEdges(): Promise<Edge[]> {
    return withoutLinks().concat(declared.edgesOf(await readLinks(plugin, workspace)));
  }
  const graph: DependencyGraph = {
    files: listing.files,
    nodes: nodes.all,
    problems: problemsIn(parts),
    unfollowed: unfollowedIn(parts),
    nodeAt: (dir) => nodes.at(dir),
    nodesOf: (member) => nodes.of(member),
    listingOf: nesting.listingOf,
    dependantsOf: (node) => (byTarget ??= groupBy(wiring.edges, ({ to }) => to)).get(node) ?? NO_EDGES,
    edges: () => (allEdges ??= collectEdges()),
    memberEdges: async ({ links = true } = {}) =>
      betweenMembers(links ? await graph.edges() : withoutLinks()),
    touchedBy: (paths, base) => touchedBy(parts, graph, paths, base),
    shown: (path) => (nodes.prefix === "." ? path : posix.relative(`/${nodes.prefix}`, `/${path}`) || "."),
  };
  return graph;
}
