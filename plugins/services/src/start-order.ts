import type { Service } from "../contract.ts";

/** Each service after those it needs, and otherwise in file order. Those in or behind a cycle are left out. */
export function startOrder(services: readonly Service[]): Service[] {
  const ordered = new Map<string, Service>();
  const isReady = ({ name, needs = [] }: Service): boolean =>
    !ordered.has(name) && needs.every((need) => ordered.has(need));
  for (let next = services.find(isReady); next; next = services.find(isReady)) ordered.set(next.name, next);
  return [...ordered.values()];
}
