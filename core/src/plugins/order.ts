import type { Manifest } from "chant-host/plugin";

export type Ordering = { readonly order: string[] } | { readonly cycle: string[] };

/** For each plugin, those of the set that must come before it. */
function predecessorsOf(manifests: readonly Manifest[]): Map<string, Set<string>> {
  const ids = manifests.map(({ id }) => id).sort();
  const predecessors = new Map(ids.map((id) => [id, new Set<string>()]));
  for (const { id, needs = [], uses = [], after = [], before = [] } of manifests) {
    for (const earlier of [...needs, ...uses, ...after]) {
      if (predecessors.has(earlier)) predecessors.get(id)?.add(earlier);
    }
    for (const later of before) predecessors.get(later)?.add(id);
  }
  return predecessors;
}

/** Every plugin that is left waits for another, so following them must come back round. */
function findCycle(waiting: ReadonlyMap<string, ReadonlySet<string>>): string[] {
  const path: string[] = [];
  let [current] = waiting.keys();
  while (current !== undefined && !path.includes(current)) {
    path.push(current);
    [current] = waiting.get(current) ?? [];
  }
  const cycle = path.slice(path.indexOf(current ?? ""));
  // It starts at its first id, so that the message doesn't depend on which plugin led into it.
  const start = cycle.indexOf(cycle.toSorted()[0] ?? "");
  return [...cycle.slice(start), ...cycle.slice(0, start + 1)];
}

function firstReady(waiting: ReadonlyMap<string, ReadonlySet<string>>): string | undefined {
  for (const [id, predecessors] of waiting) {
    if (predecessors.size === 0) return id;
  }
  return undefined;
}

/** Sorts by `needs`, `uses`, `before` and `after`, then by id. tapable's own `before` misorders chains and misses cycles. */
export function orderPlugins(manifests: readonly Manifest[]): Ordering {
  const waiting = predecessorsOf(manifests);
  const constrained = [...waiting.values()].filter(({ size }) => size > 0);
  const order: string[] = [];
  while (waiting.size > 0) {
    const next = firstReady(waiting);
    if (next === undefined) return { cycle: findCycle(waiting) };
    order.push(next);
    waiting.delete(next);
    for (const predecessors of constrained) predecessors.delete(next);
  }
  return { order };
}
