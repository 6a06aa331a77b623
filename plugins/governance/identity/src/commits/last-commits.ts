import { posix } from "node:path";
import type { GitHistory } from "chant-host/contracts/history";
import type { Repository } from "chant-host/plugin";
import { uncommittedFiles } from "chant-host/plugin-kit/git";
import type { Change } from "chant-host/plugin-kit/git";

/** Git's time grows with each pathspec, so past this many it is quicker to look at the whole tree. */
const MAX_PATHSPECS = 100;

function pathspecsFor(paths: readonly string[]): string[] {
  const directories = new Set(paths.map((path) => posix.dirname(path)));
  return directories.size > MAX_PATHSPECS ? [] : [...directories];
}

async function uncommitted(repository: Repository, pathspecs: readonly string[]): Promise<Set<string>> {
  return new Set((await uncommittedFiles(repository, pathspecs)).map(({ path }) => path.toString()));
}

/** One listing, since looking each path up reads its whole directory again. */
async function blobsAt(
  repository: Repository,
  tip: string,
  pathspecs: readonly string[],
): Promise<Map<string, string>> {
  const listing = await repository.run([
    "--literal-pathspecs",
    "ls-tree",
    "-r",
    "-z",
    tip,
    "--",
    ...pathspecs,
  ]);
  const entries = listing.matchAll(/\w+ \w+ (\w+)\t([^\0]+)/g);
  return new Map(Array.from(entries, ([, blob = "", path = ""]) => [path, blob]));
}

/** Newest first. A merge counts where it differs from all parents. */
async function fileChanges(
  repository: GitHistory,
  tip: string,
  paths: readonly string[],
): Promise<Map<string, Change[]>> {
  const commits = await repository.walk([tip], { flags: ["--date-order"], paths });
  return repository.changesByCommit([...commits.keys()], { merges: "combined", paths });
}

/** The last commit that gave each file its content. A file that is not committed as it stands is left out. */
export async function lastCommits(
  repository: GitHistory,
  paths: readonly string[],
  at: string | null,
): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  const tip = paths.length > 0 ? await repository.readObject(at ?? "HEAD") : null;
  if (!tip) return found;

  const pathspecs = pathspecsFor(paths);
  const [dirty, blobs] = await Promise.all([
    at ? new Set() : uncommitted(repository, pathspecs),
    blobsAt(repository, tip.id, pathspecs),
  ]);
  const wanted = new Map(paths.filter((path) => !dirty.has(path)).map((path) => [path, blobs.get(path)]));
  for (const [commit, changes] of await fileChanges(repository, tip.id, pathspecs)) {
    for (const { path, after } of changes)
      if (!found.has(path) && wanted.get(path) === after.id) found.set(path, commit);
  }
  return found;
}
