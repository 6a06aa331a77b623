/** The remote's default branch, which this clone's base may be behind or ahead of. */
import type { Published } from "chant-host/contracts/gates";
import type { Base, Repository } from "chant-host/plugin";
import { contains, listRemote, mirror, swapRef, tipOf } from "chant-host/plugin-kit/git";
import type { RemoteRefs } from "chant-host/plugin-kit/git";

const USUAL_NAMES = ["main", "master"];
/** A forge makes the first branch that it is given the default, which may be the ledger. */
const OUR_BRANCHES = "chant/";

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
function defaultIn({ tips, headBranch: named }: RemoteRefs): BranchTip | null {
  const head = tips.get("HEAD");
  if (head && named && !named.startsWith(OUR_BRANCHES)) return { branch: named, commit: head };
  for (const branch of USUAL_NAMES) {
    const commit = tips.get(`refs/heads/${branch}`);
    if (commit) return { branch, commit };
  }
  return null;
}

/** Asks the remote, and fetches the tip if this clone lacks it. Null if it has no default branch. */
async function askRemote(repository: Repository, remote: string): Promise<BranchTip | null | "unreachable"> {
  const patterns = ["HEAD", ...USUAL_NAMES.map((name) => `refs/heads/${name}`)];
  const listing = await listRemote(repository, remote, patterns);
  if (!listing) return "unreachable";
  const tip = defaultIn(listing);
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

async function remedyFor(
  repository: Repository,
  base: Base | null,
  remote: string,
  { branch, commit }: BranchTip,
): Promise<string> {
  const name = branch ?? "HEAD";
  if (!base || base.from.startsWith("origin/"))
    return `Run \`git fetch ${remote} && git remote set-head ${remote} --auto\`, and merge ${remote}/${name}.`;
  const pull = `\`git pull ${remote} ${name}\` on ${base.from}`;
  const push = `\`git push ${remote} ${base.from}${branch && branch !== base.from ? `:${branch}` : ""}\``;
  if (await contains(repository, commit, base.commit)) return `Run ${pull}.`;
  return (await contains(repository, base.commit, commit)) ? `Run ${push}.` : `Run ${pull}, then ${push}.`;
}

/** Unless the remote is asked and answers, its default branch is as this clone last saw it. */
export async function publishedOn(
  repository: Repository,
  remote: string,
  base: Base | null,
  { ask }: { ask: boolean },
): Promise<Published> {
  const answer = ask ? await askRemote(repository, remote) : "unreachable";
  const isCurrent = answer !== "unreachable";
  const tip = isCurrent ? answer : await lastSeen(repository, remote);
  if (!tip || tip.commit === base?.commit) return { isCurrent, apart: null };
  const name = `${tip.branch ?? "the default branch"} on ${remote}`;
  const remedy = await remedyFor(repository, base, remote, tip);
  return { isCurrent, apart: { commit: tip.commit, name, remedy } };
}
