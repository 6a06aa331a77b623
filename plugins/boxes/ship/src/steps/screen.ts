import type { GitHistory } from "chant-host/contracts/history";
import type { Screen, Withheld } from "chant-host/contracts/secrets";
import { defaultRemote, emptyTree } from "chant-host/plugin-kit/git";

/** The newest ancestor of a commit that the remote has, or the empty tree. */
async function lastPushed(repository: GitHistory, head: string): Promise<string> {
  const remote = await defaultRemote(repository);
  if (remote === null) return emptyTree(repository);
  const listing = await repository.run(["rev-list", "--boundary", head, "--not", `--remotes=${remote}/*`]);
  if (listing === "") return head;
  const pushed = listing.match(/(?<=^-)\w+/gm);
  return (pushed && (await repository.commonAncestor(head, ...pushed))) ?? emptyTree(repository);
}

/** What a tree adds to all that has left the machine already. Committing a secret doesn't make it public. */
export async function withheldIn(
  screen: Screen,
  repository: GitHistory,
  { head, tree }: { head: string; tree: string },
): Promise<Withheld[]> {
  const changes = await repository.diffTrees(await lastPushed(repository, head), tree);
  return [...(await screen.changes(repository, changes))].map(([{ path }, reason]) => ({ path, reason }));
}
