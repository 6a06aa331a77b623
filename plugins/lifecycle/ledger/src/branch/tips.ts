import type { GitHistory } from "chant-host/contracts/history";
import type { Repository } from "chant-host/plugin";
import { contains, defaultRemote, tipOf } from "chant-host/plugin-kit/git";
import { droppedLines } from "./dropped.ts";

export const BRANCH_NAME = "chant/lifecycle";
export const BRANCH = `refs/heads/${BRANCH_NAME}`;

export function trackingRef(remote: string): string {
  return `refs/remotes/${remote}/${BRANCH_NAME}`;
}

export async function remoteTip(repository: Repository): Promise<string | null> {
  const atOrigin = await tipOf(repository, trackingRef("origin"));
  if (atOrigin !== null) return atOrigin;
  const remote = await defaultRemote(repository);
  return remote === null ? null : tipOf(repository, trackingRef(remote));
}

/** A fresh clone has only the remote's copy of the branch, and `git fetch` moves only that copy. */
export async function newestTip(repository: GitHistory): Promise<string | null> {
  const [local, fetched] = await Promise.all([tipOf(repository, BRANCH), remoteTip(repository)]);
  if (local === null || fetched === null || local === fetched) return local ?? fetched;
  const onlyAdds =
    (await contains(repository, fetched, local)) &&
    (await droppedLines(repository, local, fetched)).length === 0;
  return onlyAdds ? fetched : local;
}
