import type { GitHistory, Histories } from "chant-host/contracts/history";
import { shallowError } from "chant-host/plugin-kit/git";
import type { Change } from "chant-host/plugin-kit/git";
import { autoMerge } from "./auto-merge.ts";
import { readCommits } from "./log.ts";
import type { Commit } from "./log.ts";
import { withMergeRules } from "./merge-rules.ts";
import type { Range } from "./range.ts";

/** How each merge differs from what git would have made of its parents, which also shows a change that it dropped. */
async function ownTouchesOf(
  repository: GitHistory,
  merger: GitHistory,
  merges: readonly Commit[],
): Promise<Map<string, readonly Change[]>> {
  const pairs = merges.filter(({ parents }) => parents.length === 2).map(({ id }) => id);
  // Children go first: the log forgets the parents of a commit that it has shown, and then finds wrong merge bases.
  const args = ["--diff-merges=remerge", "--no-walk=unsorted", "--stdin"];
  const redone = pairs.length > 0 ? await readCommits(merger, args, pairs.reverse().join("\n")) : [];
  const touches = new Map(redone.map((merge) => [merge.id, merge.touches]));
  // The log redoes no merge of three or more parents.
  for (const { id, parents } of merges.filter((merge) => merge.parents.length > 2))
    touches.set(id, await repository.diffTrees(await autoMerge(repository, merger, parents), id));
  return touches;
}

/** The range's commits, each after its parents. */
export async function readHistory(
  histories: Histories,
  repository: GitHistory,
  range: Range,
): Promise<Commit[]> {
  const commits = (await readCommits(repository, ["--date-order", ...range.commits])).reverse();
  // Where a shallow clone's history stops, a commit seems to have no parent.
  const reachesRoot = commits.some(({ parents }) => parents.length === 0);
  if (reachesRoot && (await repository.isShallow())) throw shallowError(range.spec);

  const merges = commits.filter(({ parents }) => parents.length > 1);
  if (merges.length === 0) return commits;
  const touches = await withMergeRules(repository, range, (merger) =>
    ownTouchesOf(repository, histories.of(merger), merges),
  );
  return commits.map((commit) => ({ ...commit, touches: touches.get(commit.id) ?? commit.touches }));
}
