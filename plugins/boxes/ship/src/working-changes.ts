import type { GitHistory } from "chant-host/contracts/history";
import { sameOnDisk } from "chant-host/plugin-kit/git";

/** The paths from the git root that differ between a commit and the working tree, new files included. It stores nothing. */
export async function changedSince(repository: GitHistory, commit: string, dir: string): Promise<string[]> {
  const options = { cwd: dir };
  const [changes, listed] = await Promise.all([
    repository.diffWorkingTree(commit, { ...options, paths: ["."] }),
    repository.run(["ls-files", "--others", "--exclude-standard", "--full-name", "-z"], options),
  ]);
  const untracked = new Set(listed.split("\0").filter(Boolean));
  // A file of the commit that git no longer tracks is in both lists, even if it is the same.
  const inBoth = changes.filter(({ path }) => untracked.has(path));
  const same = await sameOnDisk(repository, inBoth, "before");
  return [...new Set([...changes.map(({ path }) => path), ...untracked])].filter((path) => !same.has(path));
}
