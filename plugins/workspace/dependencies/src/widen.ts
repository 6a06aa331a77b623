import type { Request } from "chant-host/contracts/selection";
import { inject } from "chant-host/plugin";
import type { Member } from "chant-host/plugin";
import { groupBy } from "chant-host/plugin-kit";
import { requireFollowed } from "../../shared/unfollowed.ts";
import { dependenciesService } from "../contract.ts";
import type { MemberEdge } from "../contract.ts";

type End = "from" | "to";
type Pair = Pick<MemberEdge, End>;

function reachedFrom(start: readonly Member[], edges: readonly Pair[], near: End, far: End): Member[] {
  const leaving = groupBy(edges, (edge) => edge[near]);
  const reached = new Set(start);
  for (const member of reached) for (const edge of leaving.get(member) ?? []) reached.add(edge[far]);
  return [...reached];
}

/** To read a member's files is not to depend on what that member depends on, so such a step is never chained. */
function readsFiles({ edge }: MemberEdge): boolean {
  return edge.type === "input";
}

function withNext(start: readonly Member[], edges: readonly Pair[], near: End, far: End): Member[] {
  const own = new Set(start);
  return [...start, ...edges.filter((edge) => own.has(edge[near])).map((edge) => edge[far])];
}

/** With both options, the dependants come with all that they need, so that they can be built. */
export default inject(
  { dependencies: dependenciesService },
  async ({ dependencies }, { workspace, input, members }: Request & { members: readonly Member[] }) => {
    const graph = await dependencies.graph(workspace);
    requireFollowed(graph.unfollowed, input.dependants ? "--dependants" : "--dependencies");
    const all = await graph.memberEdges();
    const possible = (await dependencies.possibleLinks(workspace)).flatMap(({ consumer, producers }) =>
      producers.map((to) => ({ from: consumer, to })),
    );
    const reads = all.filter(readsFiles);
    const edges = [...all.filter((edge) => !readsFiles(edge)), ...possible];
    // A member whose manifest is not understood may depend on any other.
    const unknown = graph.problems.flatMap(({ node }) => node.member ?? []);
    const wantsAbove = input.dependants && members.length > 0;
    const above = wantsAbove
      ? reachedFrom([...withNext(members, reads, "to", "from"), ...unknown], edges, "to", "from")
      : members;
    if (!input.dependencies) return above;
    const below = reachedFrom(above, edges, "from", "to");
    return below.some((member) => unknown.includes(member))
      ? workspace.members
      : withNext(below, reads, "from", "to");
  },
);
