import type { GitHistory } from "chant-host/contracts/history";
import type { ChangedPath } from "../../contract.ts";
import type { Range } from "./range.ts";

export type Difference = Pick<ChangedPath, "path" | "change" | "from">;

const CHANGES: Readonly<Record<string, Difference["change"]>> = { A: "added", D: "deleted", R: "renamed" };

/** How the two ends of the range differ, with paths from the git root. */
export async function readDiff(repository: GitHistory, { base, head }: Range): Promise<Difference[]> {
  const changes = await repository.diffTrees(base, head, { renames: true });
  return changes.map((change) => {
    const { path, status } = change;
    const from = status === "R" ? (change.parents[0]?.path ?? null) : null;
    return { path, change: CHANGES[status] ?? "modified", from };
  });
}

/** The differences below a directory, with paths from it. A file moved across its edge is added or deleted. */
export function within(differences: readonly Difference[], dir: string): readonly Difference[] {
  if (dir === ".") return differences;
  const inner = (path: string | null): string | null =>
    path?.startsWith(`${dir}/`) ? path.slice(dir.length + 1) : null;
  return differences.flatMap(({ change, ...paths }): Difference[] => {
    const [path, from] = [inner(paths.path), inner(paths.from)];
    if (path === null) return from === null ? [] : [{ path: from, change: "deleted", from: null }];
    return [{ path, from, change: change === "renamed" && from === null ? "added" : change }];
  });
}
