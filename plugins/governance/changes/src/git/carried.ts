/** When one side of a merge has moved a file, git carries the other side's edit to the new path. No commit names it. */
import type { GitHistory } from "chant-host/contracts/history";
import type { Change } from "chant-host/plugin-kit/git";
import { autoMerge } from "./auto-merge.ts";
import type { Commit } from "./log.ts";
import { withMergeRules } from "./merge-rules.ts";
import type { Range } from "./range.ts";

/** The edit as it lands: from the version of a parent that has the file at its new path. */
function asLanded(file: Change): Change {
  const mover = file.parents.find(({ status }) => status === "M");
  return mover ? file.from(mover, "M") : file.from(file.before, "A");
}

function ancestorsAmong(commits: ReadonlyMap<string, Commit>, tips: readonly string[]): Set<string> {
  const reached = new Set(tips);
  for (const id of reached) commits.get(id)?.parents.forEach((parent) => reached.add(parent));
  return reached;
}

/** The commits that only this parent of a merge brought. */
function sideOf(commits: ReadonlyMap<string, Commit>, { parents }: Commit, index: number): Commit[] {
  const shared = ancestorsAmong(commits, parents.toSpliced(index, 1));
  const own = [...ancestorsAmong(commits, parents.slice(index, index + 1))].filter((id) => !shared.has(id));
  return own.flatMap((id) => commits.get(id) ?? []);
}

/** The history, in which each commit also answers for the paths that merges carried its edits to. */
export async function withCarriedTouches(
  repository: GitHistory,
  history: readonly Commit[],
): Promise<Commit[]> {
  const merges = history.filter(({ parents }) => parents.length > 1);
  const combined = await repository.changesByCommit(
    merges.map(({ id }) => id),
    { merges: "combined", renames: true },
  );
  const commits = new Map(history.map((commit) => [commit.id, commit]));
  const wrote = ({ touches }: Commit, path: string | undefined): boolean =>
    touches.some((touch) => touch.path === path);

  for (const merge of merges) {
    for (const file of (combined.get(merge.id) ?? []).filter(({ path }) => !wrote(merge, path))) {
      for (const [index, { status, path: source }] of file.parents.entries()) {
        if (status !== "R" && status !== "A") continue;
        // A file that changed too much to be traced may hold an edit of any commit on that side.
        const isEditor = (commit: Commit): boolean =>
          status === "R" ? wrote(commit, source) : commit.touches.length > 0;
        for (const editor of sideOf(commits, merge, index).filter(isEditor))
          commits.set(editor.id, { ...editor, touches: [...editor.touches, asLanded(file)] });
      }
    }
  }
  return [...commits.values()];
}

/** What the range changes although none of its commits does, as when a merge takes one side of a binary conflict. */
export async function unexplainedTouches(
  repository: GitHistory,
  range: Range,
  commits: readonly Commit[],
): Promise<Change[]> {
  const { start, head } = range;
  if (start === undefined) return [];
  const { stdout } = await repository.attempt(["merge-base", "--all", start, head]);
  const bases = stdout.toString().split("\n").filter(Boolean);
  const base =
    bases.length > 1
      ? await withMergeRules(repository, range, (merger) => autoMerge(repository, merger, bases))
      : (bases[0] ?? start);
  const touched = new Set(commits.flatMap(({ touches }) => touches.map(({ path }) => path)));
  return (await repository.diffTrees(base, head)).filter(({ path }) => !touched.has(path));
}
