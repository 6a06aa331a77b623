import type { GitHistory } from "chant-host/contracts/history";
import type { Plugin } from "chant-host/plugin";
import { committerOf } from "../commits/signed-commit.ts";
import { filesAt, NO_POLICY } from "./read.ts";
import { nextSet, readProposal } from "./rotation.ts";
import type { Proposal, SignerSet } from "./rotation.ts";

/** A signer set, and the commit on base's first-parent line that put it in force. */
export interface Epoch {
  readonly commit: string;
  readonly set: SignerSet | null;
}

export interface SignerHistory {
  /** Oldest first, up to the first bad step. */
  readonly epochs: readonly Epoch[];
  readonly broken: { readonly commit: string; readonly problem: string } | null;
}

type Change = Proposal & { readonly commit: string };

async function changesTo(
  plugin: Plugin,
  repository: GitHistory,
  base: string,
  paths: readonly string[],
): Promise<Change[]> {
  const commits = await repository.walk([base], { flags: ["--first-parent", "--reverse"], paths });
  const changes = await Promise.all(
    [...commits.keys()].map(async (commit) => ({
      commit,
      ...(await readProposal(plugin, filesAt(repository, commit))),
    })),
  );
  // Any version of trust.json may have kept the signers somewhere else.
  const named = new Set([...paths, ...changes.flatMap(({ policy }) => policy.protectedPaths)]);
  return named.size > paths.length ? changesTo(plugin, repository, base, [...named]) : changes;
}

/** A shallow clone can't see the steps before its first set, so it takes that set's word for its version. */
async function resumed(repository: GitHistory, set: SignerSet, { rotation }: Proposal): Promise<SignerSet> {
  if (rotation === null || typeof rotation === "string" || !(await repository.isShallow())) return set;
  return { ...set, version: rotation.version, threshold: rotation.threshold };
}

/** Checks every change of the signer set along base's first-parent line. */
export async function readHistory(
  plugin: Plugin,
  repository: GitHistory,
  base: string,
): Promise<SignerHistory> {
  const epochs: Epoch[] = [];
  let broken: SignerHistory["broken"] = null;
  for (const change of await changesTo(plugin, repository, base, NO_POLICY.protectedPaths)) {
    const { commit } = change;
    const old = epochs.at(-1)?.set ?? null;
    const { time } = committerOf((await repository.readObject(commit))?.content ?? Buffer.of());
    const step = nextSet(old, change, time);
    if ("problem" in step) broken ??= { commit, problem: step.problem };
    if ("problem" in step || step.set === old) continue;
    // Deleting the file is the way out of a broken history. What the broken one vouched for stays unattested.
    if (broken && step.set) continue;
    if (broken) epochs.length = 0;
    broken = null;
    const set = step.set && epochs.length === 0 ? await resumed(repository, step.set, change) : step.set;
    epochs.push({ commit, set });
  }
  return { epochs, broken };
}

export function describeBreak({ commit, problem }: NonNullable<SignerHistory["broken"]>): string {
  return `the signer history is broken at ${commit.slice(0, 12)}: ${problem}`;
}
