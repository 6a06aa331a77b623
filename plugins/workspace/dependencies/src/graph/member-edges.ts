import type { Member } from "chant-host/plugin";
import { groupBy } from "chant-host/plugin-kit";
import type { Edge, MemberEdge, PackageNode } from "../../contract.ts";

function forDevelopment(edge: Edge): Edge {
  const { type, from, to, ecosystem, file, testOnly } = edge;
  return { type, from, to, ecosystem, file, testOnly, development: true, location: () => edge.location() };
}

/** The edges between members. Of several alike, one that is not only for development stands for all. */
export function betweenMembers(edges: readonly Edge[]): MemberEdge[] {
  const fromUnowned = groupBy(
    edges.filter(({ from, type, testOnly }) => !from.member && type === "dependency" && !testOnly),
    ({ from }) => from,
  );
  function membersBehind(start: PackageNode, withDevelopment: boolean): Member[] {
    const reached = new Set([start]);
    for (const node of reached) {
      for (const { to, development } of fromUnowned.get(node) ?? [])
        if (withDevelopment || !development) reached.add(to);
    }
    return [...reached].flatMap(({ member }) => member ?? []);
  }

  const found = new Map<string, MemberEdge>();
  function add(from: Member, to: Member, edge: Edge): void {
    const key = `${from.name} ${to.name} ${edge.type} ${edge.ecosystem}`;
    const known = found.get(key)?.edge;
    if (to !== from && (!known || (known.development && !edge.development)))
      found.set(key, { from, to, edge });
  }
  for (const edge of edges) {
    const from = edge.from.member;
    if (!from) continue;
    if (edge.to.member) add(from, edge.to.member, edge);
    else if (edge.type === "dependency") {
      for (const to of membersBehind(edge.to, false)) add(from, to, edge);
      for (const to of membersBehind(edge.to, true)) add(from, to, forDevelopment(edge));
    }
  }
  return [...found.values()];
}
