import type { GitHistory } from "chant-host/contracts/history";
import { normalisePrincipal } from "chant-host/plugin-kit";
import type { Provenance, TrustPolicy } from "../../contract.ts";
import { grantOf, isPattern } from "../policy/grants.ts";
import { describeBreak } from "../policy/history.ts";
import type { Epoch, SignerHistory } from "../policy/history.ts";
import type { SignerSet } from "../policy/rotation.ts";
import { checkSignature } from "../ssh/signature.ts";
import { committerOf, splitSignature } from "./signed-commit.ts";
import type { SignedCommit } from "./signed-commit.ts";

export interface Attestor {
  readonly repository: GitHistory;
  readonly policy: TrustPolicy;
  history(): Promise<SignerHistory>;
}

export function unattested(commit: string | null, reason: string): Provenance {
  return { level: "unattested", commit, reason };
}

/** A commit is judged by the newest set whose own commit does not contain it, so no date chooses the set. */
async function setsInForce(
  repository: GitHistory,
  epochs: readonly Epoch[],
  commits: readonly string[],
): Promise<(commit: string) => SignerSet | null> {
  const [first, ...later] = epochs;
  if (!first) return () => null;
  const revisions = [...commits, ...later.map(({ commit }) => commit), `^${first.commit}`];
  const graph = await repository.walk(revisions, { flags: ["--topo-order"] });

  const judges = new Map<string, SignerSet | null>();
  for (const [index, { commit }] of later.entries()) {
    const reached = new Set([commit]);
    for (const ancestor of reached) {
      if (judges.has(ancestor) || !graph.has(ancestor)) continue;
      judges.set(ancestor, epochs[index]?.set ?? null);
      for (const parent of graph.get(ancestor) ?? []) reached.add(parent);
    }
  }
  const newest = epochs.at(-1)?.set ?? null;
  return (commit) => {
    if (judges.has(commit)) return judges.get(commit) ?? null;
    return graph.has(commit) ? newest : null;
  };
}

function judge(commit: string, { signature, payload }: SignedCommit, set: SignerSet | null): Provenance {
  if (!signature.startsWith("-----BEGIN SSH SIGNATURE-----"))
    return { level: "attested-unverifiable-here", commit, reason: "it is signed, but not with an ssh key" };
  const check = checkSignature(signature, "git", payload);
  if ("problem" in check) return unattested(commit, `its signature is invalid: ${check.problem}`);
  if (!set) return unattested(commit, "no signer set was in force when it reached base");

  const { address, time } = committerOf(payload);
  const grant = grantOf(set.signers, { key: check, namespace: "git", time });
  if (typeof grant === "string") return unattested(commit, `signer set ${set.version} ${grant}`);
  const isCommitter = grant.names.every(isPattern) && grant.includes(address);
  const [principal, ...aliases] = isCommitter ? [normalisePrincipal(address)] : grant.names;
  return {
    level: "attested",
    commit,
    reason: `signed by ${principal}`,
    attestor: "ssh-commit",
    principal,
    ...(aliases.length > 0 && { aliases }),
    key: check.fingerprint,
  };
}

async function judgeSigned(
  attestor: Attestor,
  signed: ReadonlyMap<string, SignedCommit>,
): Promise<Provenance[]> {
  if (signed.size === 0) return [];
  const { epochs, broken } = await attestor.history();
  if (broken) return [...signed.keys()].map((commit) => unattested(commit, describeBreak(broken)));
  const setFor = await setsInForce(attestor.repository, epochs, [...signed.keys()]);
  return [...signed].map(([commit, parts]) => judge(commit, parts, setFor(commit)));
}

async function adoptedCommits({ repository, policy }: Attestor): Promise<Set<string>> {
  const ranges = policy.adopted.map(async ({ from, to }) => {
    const { stdout } = await repository.attempt(["rev-list", from ? `${from}..${to}` : to, "--"]);
    return stdout.toString().split("\n");
  });
  return new Set((await Promise.all(ranges)).flat());
}

export async function attest(
  attestor: Attestor,
  commits: readonly string[],
): Promise<Map<string, Provenance>> {
  const results = new Map(commits.map((commit) => [commit, unattested(commit, "it is not signed")]));
  const objects = await Promise.all([...results.keys()].map((id) => attestor.repository.readObject(id)));
  const signed = new Map<string, SignedCommit>();
  for (const object of objects) {
    const parts = object?.type === "commit" && splitSignature(object.id, object.content);
    if (parts) signed.set(object.id, parts);
  }

  const [verdicts, adopted] = await Promise.all([judgeSigned(attestor, signed), adoptedCommits(attestor)]);
  for (const verdict of verdicts) results.set(verdict.commit ?? "", verdict);
  for (const [commit, { level }] of results) {
    if (level === "unattested" && adopted.has(commit))
      results.set(commit, { level: "adopted", commit, reason: "it is in a range that trust.json adopts" });
  }
  return results;
}
