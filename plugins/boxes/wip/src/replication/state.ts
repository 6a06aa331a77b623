import type { GitHistory } from "chant-host/contracts/history";
import type { Repository, Style } from "chant-host/plugin";
import { count, table } from "chant-host/plugin-kit";
import { contains, localRefs, remoteNames } from "chant-host/plugin-kit/git";
import type { Policy, RefState, ReplicationState } from "../../contract.ts";
import { classOf, PREFIXES, replicaOf, trackingOf } from "../refs.ts";

type Pair = Omit<RefState, "replicated" | "ahead">;

/** The policy's local refs, and this clone's copies of the remote's. */
export function readRefs(repository: Repository, { remote, refs }: Policy): Promise<Map<string, string>> {
  const local = refs.map((name) => PREFIXES[name]);
  return localRefs(repository, ...local, replicaOf(remote, "refs/"), `refs/remotes/${remote}/`);
}

function pairsOf({ remote, refs: classes }: Policy, refs: ReadonlyMap<string, string>): Pair[] {
  return [...refs].flatMap(([ref, commit]) => {
    const refClass = classOf(ref, classes);
    if (!refClass) return [];
    // A branch may have been pushed by other means, which only git's own copy knows of.
    const tracked = refs.get(trackingOf(remote, ref) ?? "") ?? null;
    const replica = tracked === commit ? tracked : (refs.get(replicaOf(remote, ref)) ?? tracked);
    return [{ ref, class: refClass, commit, replica }];
  });
}

/** A commit and its ancestors, as far as their parents are given. */
export function reachedFrom(
  tip: string,
  parentsOf: (commit: string) => readonly string[] | undefined,
): Set<string> {
  const reached = new Set(parentsOf(tip) ? [tip] : []);
  for (const commit of reached) {
    for (const parent of parentsOf(commit) ?? []) if (parentsOf(parent)) reached.add(parent);
  }
  return reached;
}

/** How far each ref is from the remote, and the commits that it had when last seen. The git processes don't grow with the refs. */
export async function compareRefs(
  repository: GitHistory,
  policy: Policy,
): Promise<{ refs: RefState[]; known: string[] }> {
  const all = await readRefs(repository, policy);
  const pairs = pairsOf(policy, all);
  const known = [...all].filter(([ref]) => !classOf(ref, policy.refs)).map(([, commit]) => commit);
  const moved = pairs.filter(({ commit, replica }) => commit !== replica).map(({ commit }) => commit);
  const unsent =
    moved.length > 0 ? await repository.walk([...moved, ...known.map((commit) => `^${commit}`)]) : null;

  const refs: RefState[] = [];
  for (const pair of pairs) {
    const ahead = reachedFrom(pair.commit, (commit) => unsent?.get(commit)).size;
    const replicated =
      ahead === 0 && pair.replica !== null && (await contains(repository, pair.replica, pair.commit));
    refs.push({ ...pair, replicated, ahead });
  }
  return { refs, known };
}

export async function readState(repository: GitHistory, policy: Policy): Promise<ReplicationState> {
  const [remotes, { refs }] = await Promise.all([remoteNames(repository), compareRefs(repository, policy)]);
  const remoteConfigured = remotes.includes(policy.remote);
  return {
    policy,
    remoteConfigured,
    replicated: remoteConfigured && refs.every(({ replicated }) => replicated),
    refs,
  };
}

export function stateText({ policy, remoteConfigured, refs }: ReplicationState, style: Style): string {
  if (!remoteConfigured)
    return style.yellow(`Nothing is replicated, since there is no remote "${policy.remote}".`);
  const waiting = refs.filter(({ replicated }) => !replicated);
  const total = `${refs.length - waiting.length} of ${count(refs.length, "ref")} replicated to ${policy.remote}.`;
  if (waiting.length === 0) return total;
  const rows = waiting.map(({ ref, class: refClass, ahead }) => [ref, refClass, count(ahead, "commit")]);
  return `${table(style, ["NOT REPLICATED", "CLASS", "AHEAD"], rows)}\n${total}`;
}
