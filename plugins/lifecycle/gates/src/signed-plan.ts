/** The digest that an approval of a signed gate must name. */
import { createHash } from "node:crypto";
import type { LedgerPlace } from "chant-host/contracts/ledger";
import { someOf, sortedJson } from "chant-host/plugin-kit";
import type { GateRequest } from "../contract.ts";
import type { GateRules } from "./rules.ts";
import { uncommittedIn } from "./uncommitted.ts";

export interface SignedPlan {
  readonly digest: string;
  /** What it covers that base does not have, in words. */
  readonly beyondBase: readonly string[];
}

function digestOf(kind: string, subject: object): string {
  const hash = createHash("sha256").update(sortedJson({ kind, subject }));
  return `jcs1-sha256:${hash.digest("hex")}`;
}

/** Whoever approves a plan expects base's steps and scripts to carry it out. Any others take an approval of their own. */
export async function signedPlan(
  { plugin: { git, rules }, histories }: GateRules,
  { workspace, prefix }: LedgerPlace,
  { op, planDigest, unreviewed = [], exempt }: GateRequest,
): Promise<SignedPlan> {
  const repository = histories.of(git.open());
  const [commit, files] = await Promise.all([
    repository.resolve("HEAD"),
    uncommittedIn(git, repository, exempt),
  ]);
  const isMerged = !rules.base || (await repository.commonAncestor(commit, rules.base.commit)) === commit;
  const paths = Object.keys(files);
  const beyondBase = [
    ...(isMerged ? [] : [`the commit ${commit.slice(0, 12)}`]),
    ...(paths.length > 0 ? [`the uncommitted ${someOf(paths)}`] : []),
  ];

  // With no plan of its own, a seal could open another workspace, member or commit.
  const plan =
    planDigest ?? digestOf("op-gate", { commit, member: prefix, op, workspace: workspace?.name ?? null });
  const isCovered = planDigest === undefined || isMerged;
  if (isCovered && paths.length === 0 && unreviewed.length === 0) return { digest: plan, beyondBase };
  const subject = { plan, unreviewed, files, commit: isCovered ? null : commit };
  return { digest: digestOf("op-steps", subject), beyondBase };
}
