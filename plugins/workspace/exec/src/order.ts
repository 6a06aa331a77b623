import type { MemberEdge, PossibleLink } from "chant-host/contracts/dependencies";
import type { Member } from "chant-host/plugin";
import { findCycles, groupBy } from "chant-host/plugin-kit";

export interface Order {
  /** For every member, those that it waits for. */
  readonly needs: ReadonlyMap<Member, readonly Member[]>;
  /** The cycles that no development dependency or input explains, each cut at its last step. */
  readonly cycles: readonly (readonly Member[])[];
}

function isFirm({ edge }: MemberEdge): boolean {
  return !edge.development && ["dependency", "link", "generator-source"].includes(edge.type);
}

/** A file that a manifest or a link leads to, such as a shared tsconfig, is there before anything runs. */
function readsSource({ edge }: MemberEdge): boolean {
  return edge.type === "input" && edge.ecosystem !== null;
}

/** Cuts each cycle, where it can at a need of tests or tools alone. */
export function orderOf(members: readonly Member[], edges: readonly MemberEdge[]): Order {
  // By member and what it needs, whether the need is firm.
  const needs = new Map(members.map((member) => [member, new Map<Member, boolean>()]));
  for (const each of edges.filter((edge) => !readsSource(edge))) {
    const own = needs.get(each.from);
    own?.set(each.to, isFirm(each) || own.get(each.to) === true);
  }

  const cycles: Member[][] = [];
  const remaining = (): Member[][] => findCycles(members, (member) => needs.get(member)?.keys() ?? []);
  for (let found = remaining(); found.length > 0; found = remaining()) {
    for (const cycle of found) {
      const steps = cycle.slice(1).map((to, index) => ({ own: needs.get(cycle[index] as Member), to }));
      const soft = steps.findLast(({ own, to }) => !own?.get(to));
      if (!soft) cycles.push(cycle);
      const cut = soft ?? steps.at(-1);
      cut?.own?.delete(cut.to);
    }
  }
  return { needs: new Map([...needs].map(([member, own]) => [member, [...own.keys()]])), cycles };
}

/** Adds each possible link that closes no cycle, and gives the others as `unmet`. */
export function withPossible(
  order: Order,
  links: readonly PossibleLink[],
): Order & { readonly unmet: readonly PossibleLink[] } {
  if (links.length === 0) return { ...order, unmet: [] };
  const needs = new Map(order.needs);
  const steps = [...needs].flatMap(([from, own]) => own.map((to) => ({ from, to })));
  const waiting = groupBy(steps, ({ to }) => to);
  const unmet: PossibleLink[] = [];
  for (const link of links) {
    const { consumer, producers } = link;
    const later = new Set([consumer]);
    for (const member of later) for (const { from } of waiting.get(member) ?? []) later.add(from);
    const earlier = producers.filter((producer) => !later.has(producer));
    needs.set(consumer, [...new Set([...(needs.get(consumer) ?? []), ...earlier])]);
    for (const to of earlier) waiting.set(to, [...(waiting.get(to) ?? []), { from: consumer, to }]);
    if (earlier.length < producers.length)
      unmet.push({ ...link, producers: producers.filter((producer) => later.has(producer)) });
  }
  return { ...order, needs, unmet };
}
