import type { Ledger } from "chant-host/contracts/ledger";
import type { Repository } from "chant-host/plugin";
import { contains, mirror } from "chant-host/plugin-kit/git";
import type { FetchDocument, FetchedRef, Policy } from "../../contract.ts";
import { classOf, PREFIXES, replicaOf, trackingOf } from "../refs.ts";
import { readRefs } from "./state.ts";

type Refs = ReadonlyMap<string, string>;

/** The branches of every worktree. Moving one would make its files look edited. */
async function checkedOutRefs(repository: Repository): Promise<Set<string>> {
  const worktrees = await repository.run(["worktree", "list", "--porcelain"]);
  return new Set([...worktrees.matchAll(/^branch (.+)$/gm)].map(([, ref = ""]) => ref));
}

async function relate(
  repository: Repository,
  local: string | null,
  remote: string,
): Promise<FetchedRef["result"]> {
  if (local === null) return "created";
  if (local === remote) return "up-to-date";
  if (await contains(repository, remote, local)) return "fast-forward";
  return (await contains(repository, local, remote)) ? "ahead" : "diverged";
}

/** A ledger that has lost a line, such as the one that spent an approval, is no later version of this clone's. */
async function dropsFacts(
  ledger: Ledger | null,
  { class: refClass, local, remote, result }: FetchedRef,
): Promise<boolean> {
  if (refClass !== "ledger" || local === null || result !== "fast-forward") return false;
  return (await ledger?.keepsLines(local, remote)) === false;
}

const moves = (result: FetchedRef["result"]): boolean => result === "created" || result === "fast-forward";

async function judge(
  ledger: Ledger | null,
  repository: Repository,
  policy: Policy,
  refs: Refs,
): Promise<FetchedRef[]> {
  const checkedOut = await checkedOutRefs(repository);
  const replicas = replicaOf(policy.remote, "refs/");
  const fetched: FetchedRef[] = [];
  for (const [replica, remote] of refs) {
    const ref = `refs/${replica.slice(replicas.length)}`;
    const refClass = replica.startsWith(replicas) && classOf(ref, policy.refs);
    if (!refClass) continue;
    const local = refs.get(ref) ?? null;
    const relation = await relate(repository, local, remote);
    const result = moves(relation) && checkedOut.has(ref) ? "checked-out" : relation;
    const entry = { ref, class: refClass, remote, local, result };
    fetched.push((await dropsFacts(ledger, entry)) ? { ...entry, result: "diverged" } : entry);
  }
  return fetched;
}

/** Git's copy of a branch stands in for a replica, so a stale one would pass off a lost branch as replicated. */
function trackingCorrections({ remote, refs: classes }: Policy, refs: Refs): string[] {
  return [...refs.keys()].flatMap((ref) => {
    const tracking = classOf(ref, classes) && trackingOf(remote, ref);
    const replica = refs.get(replicaOf(remote, ref));
    if (!tracking || !refs.has(tracking) || refs.get(tracking) === replica) return [];
    return [replica === undefined ? `delete ${tracking}\n` : `update ${tracking} ${replica}\n`];
  });
}

/** Mirrors the remote into the replica refs, then creates or fast-forwards local refs in one transaction. */
export async function fetchReplicas(
  ledger: Ledger | null,
  repository: Repository,
  policy: Policy,
): Promise<Pick<FetchDocument, "refs" | "failed">> {
  const prefixes = policy.refs.map(
    (name) => [PREFIXES[name], replicaOf(policy.remote, PREFIXES[name])] as const,
  );
  const failed = await mirror(repository, policy.remote, Object.fromEntries(prefixes));
  if (failed !== null) return { refs: [], failed };

  const all = await readRefs(repository, policy);
  const refs = await judge(ledger, repository, policy, all);
  const updates = refs
    .filter(({ result }) => moves(result))
    .map(({ ref, remote, local }) =>
      local === null ? `create ${ref} ${remote}\n` : `update ${ref} ${remote} ${local}\n`,
    );
  await repository.run(["update-ref", "--stdin"], {
    input: [...updates, ...trackingCorrections(policy, all)].join(""),
  });
  return { refs, failed: null };
}
