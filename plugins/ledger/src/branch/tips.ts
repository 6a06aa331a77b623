import { contains, defaultRemote, tipOf } from "@chant-host/lib/git/refs";
import type { Repository } from "chant-host/plugin";

export const BRANCH_NAME = "chant/lifecycle";
export const BRANCH = `refs/heads/${BRANCH_NAME}`;

export function trackingRef(remote: string): string {
  return `refs/remotes/${remote}/${BRANCH_NAME}`;
}

export async function remoteTip(repository: Repository): Promise<string | null> {
  const remote = await defaultRemote(repository);
  return remote === null ? null : tipOf(repository, trackingRef(remote));
}

/** A fresh clone has only the remote's copy of the branch, and `git fetch` moves only that copy. */
export async function newestTip(repository: Repository): Promise<string | null> {
  const [local, fetched] = await Promise.all([
    tipOf(repository, BRANCH),
    tipOf(repository, trackingRef("origin")),
  ]);
  if (local === null) return fetched ?? remoteTip(repository);
  return fetched !== null && (await contains(repository, fetched, local)) ? fetched : local;
}
