/** The remote's default branch, which this clone's base may be behind or ahead of. */
import type { Repository } from "chant-host/plugin";
import { contains, mirror, swapRef, tipOf } from "chant-host/plugin-kit/git";

const USUAL_NAMES = ["main", "master"];
/** A forge makes the first branch that it is given the default, which may be the ledger. */
const OUR_BRANCHES = "chant/";
const NETWORK = { env: { GIT_TERMINAL_PROMPT: "0" }, timeoutMs: 120_000 };

export interface BranchTip {
  /** Null where only its commit is known. */
  readonly branch: string | null;
  readonly commit: string;
}

/** The user's remote-tracking refs stay put, since base and `--force-with-lease` go by them. */
const seenRef = (remote: string): string => `refs/chant/default-branch/${remote}/tip`;

async function tracked(repository: Repository, remote: string): Promise<BranchTip | null> {
  for (const name of ["HEAD", ...USUAL_NAMES]) {
    const commit = await tipOf(repository, `refs/remotes/${remote}/${name}`);
    if (commit) return { branch: name === "HEAD" ? null : name, commit };
  }
  return null;
}

/** As a fetch, a push or an earlier run last saw it. */
export async function lastSeen(repository: Repository, remote: string): Promise<BranchTip | null> {
  const [byGit, byRun] = await Promise.all([tracked(repository, remote), tipOf(repository, seenRef(remote))]);
  if (!byRun || (byGit && (await contains(repository, byGit.commit, byRun)))) return byGit;
  return { branch: byGit?.branch ?? null, commit: byRun };
}

/** A bare repository's HEAD often names a branch that nobody pushed. */
function defaultIn(listing: string): BranchTip | null {
  const tips = new Map(Array.from(listing.matchAll(/^(\w+)\t(.+)$/gm), ([, id, ref]) => [ref, id]));
  const named = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1] ?? null;
  const head = tips.get("HEAD");
  if (head && named && !named.startsWith(OUR_BRANCHES)) return { branch: named, commit: head };
  for (const branch of USUAL_NAMES) {
    const commit = tips.get(`refs/heads/${branch}`);
    if (commit) return { branch, commit };
  }
  return null;
}

/** Asks the remote, and fetches the tip if this clone lacks it. Null if it has no default branch. */
export async function askRemote(
  repository: Repository,
  remote: string,
): Promise<BranchTip | null | "unreachable"> {
  const patterns = ["HEAD", ...USUAL_NAMES.map((name) => `refs/heads/${name}`)];
  const listing = await repository.attempt(["ls-remote", "--symref", "--", remote, ...patterns], NETWORK);
  if (listing.exitCode !== 0) return "unreachable";
  const tip = defaultIn(listing.stdout.toString());
  if (!tip) return null;

  const ref = seenRef(remote);
  if (tip.commit === (await lastSeen(repository, remote))?.commit) {
    await swapRef(repository, ref, await tipOf(repository, ref), tip.commit);
    return tip;
  }
  const failure = await mirror(repository, remote, { [`refs/heads/${tip.branch}`]: ref });
  const commit = failure === null ? await tipOf(repository, ref) : null;
  return commit ? { ...tip, commit } : "unreachable";
}
