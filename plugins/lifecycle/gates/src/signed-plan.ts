/** The digest that an approval of a signed gate must name. */
import { createHash } from "node:crypto";
import type { LedgerPlace } from "chant-host/contracts/ledger";
import { someOf, sortedJson } from "chant-host/plugin-kit";
import type { GateRequest, Published } from "../contract.ts";
import type { GateRules } from "./rules.ts";
import { uncommittedIn } from "./uncommitted.ts";

export interface SignedPlan {
  readonly digest: string;
  /** What it covers that base does not have, in words. */
  readonly beyondBase: readonly string[];
  /** What went into it, by name in words. */
  readonly parts: Readonly<Record<string, string>>;
}

function digestOf(kind: string, subject: object): string {
  const hash = createHash("sha256").update(sortedJson({ kind, subject }));
  return `jcs1-sha256:${hash.digest("hex")}`;
}

/** Whether base has the commit, and the remote's default branch too. */
async function isMerged(
  { plugin, histories }: GateRules,
  commit: string,
  published?: Published,
): Promise<boolean> {
  const repository = histories.of(plugin.git.open());
  for (const tip of [plugin.rules.base, published?.apart])
    if (tip && (await repository.commonAncestor(commit, tip.commit)) !== commit) return false;
  return true;
}

/** Whoever approves a plan expects base's steps and scripts to carry it out. Any others take an approval of their own. */
export async function signedPlan(
  rules: GateRules,
  { workspace, prefix }: LedgerPlace,
  { op, planDigest, unreviewed = [], exempt, published }: GateRequest,
): Promise<SignedPlan> {
  const { git } = rules.plugin;
  const repository = git.open();
  const [commit, files] = await Promise.all([
    repository.resolve("HEAD"),
    uncommittedIn(git, repository, exempt),
  ]);
  const isReviewed = await isMerged(rules, commit, published);
  const paths = Object.keys(files);
  const beyondBase = [
    ...(isReviewed ? [] : [`the commit ${commit.slice(0, 12)}`]),
    ...(paths.length > 0 ? [`the uncommitted ${someOf(paths)} (have git ignore what the steps write)`] : []),
  ];

  // With no plan of its own, a seal could open another workspace, member or commit.
  const plan =
    planDigest ?? digestOf("op-gate", { commit, member: prefix, op, workspace: workspace?.name ?? null });
  const isCovered = planDigest === undefined || isReviewed;
  const parts = {
    "the gate's plan": planDigest ?? "",
    "the commit": planDigest === undefined || !isReviewed ? commit : "",
    "the Op's steps": digestOf("op-steps", unreviewed),
    ...files,
  };
  if (isCovered && paths.length === 0 && unreviewed.length === 0) return { digest: plan, beyondBase, parts };
  const subject = { plan, unreviewed, files, commit: isCovered ? null : commit };
  return { digest: digestOf("op-steps", subject), beyondBase, parts };
}
