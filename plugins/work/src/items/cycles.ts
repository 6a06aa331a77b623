import { groupBy } from "@chant-host/lib/collections";

type Needs = ReadonlyMap<string, readonly string[]>;

/** Takes away, again and again, the items that wait for nothing left. A backlog without cycles ends up empty. */
function stuckItems(needs: Needs): Set<string> {
  const edges = [...needs].flatMap(([id, needed]) =>
    needed.filter((need) => needs.has(need)).map((need) => ({ id, need })),
  );
  const dependants = groupBy(edges, ({ need }) => need);
  const waiting = new Map([...groupBy(edges, ({ id }) => id)].map(([id, own]) => [id, own.length]));
  const free = [...needs.keys()].filter((id) => !waiting.has(id));
  for (const freed of free) {
    for (const { id } of dependants.get(freed) ?? []) {
      const left = (waiting.get(id) ?? 0) - 1;
      waiting.set(id, left);
      if (left === 0) free.push(id);
    }
  }
  return new Set([...waiting].filter(([, left]) => left > 0).map(([id]) => id));
}

function needsItself(needs: Needs, start: string): boolean {
  const reached = new Set(needs.get(start));
  for (const id of reached) {
    if (id === start) return true;
    for (const need of needs.get(id) ?? []) reached.add(need);
  }
  return false;
}

/** The items that need themselves, directly or through others. */
export function itemsInCycles(needs: Needs): Set<string> {
  return new Set([...stuckItems(needs)].filter((id) => needsItself(needs, id)));
}
