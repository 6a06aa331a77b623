import { groupBy } from "chant-host/plugin-kit";
import type { Lock } from "./compare.ts";

/** Starts the id of a link to one of the repository's npm packages. The directory follows. */
export const LINK = "link:";

/**
 * An installed package may itself use one of the repository's, as a plugin does its peer. `own` has the paths of
 * those by id, and this gives each importer the paths that it reaches so.
 */
export function usedThroughInstalled(
  { entries, importers }: Lock,
  own: ReadonlyMap<string, string>,
): Map<string, string[]> {
  const uses = [...entries].flatMap(([user, { needs }]) =>
    [...needs.values()].map((used) => ({ user, used })),
  );
  const users = groupBy(uses, ({ used }) => used);
  const importerOf = new Map([...importers].map(([key, id]) => [id, key]));
  const paths = new Map<string, string[]>();
  for (const [start, path] of own) {
    const reached = new Set([start]);
    const reachedImporters = new Set<string>();
    for (const id of reached) {
      for (const { user } of users.get(id) ?? []) {
        const importer = importerOf.get(user);
        if (importer === undefined) reached.add(user);
        else if (id !== start) reachedImporters.add(importer);
      }
    }
    for (const importer of reachedImporters) paths.set(importer, [...(paths.get(importer) ?? []), path]);
  }
  return paths;
}
