import { ChantError, inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Plugin, Style } from "chant-host/plugin";
import { count, table } from "chant-host/plugin-kit";
import type { Trust, VerifiedCommit, VerifyDocument, VerifyFailure, VerifyInput } from "../../contract.ts";
import { unattested } from "../commits/attest.ts";
import { protectedChanges } from "../commits/protected-changes.ts";
import type { Range } from "../commits/protected-changes.ts";
import { describeBreak } from "../policy/history.ts";
import { filesAt } from "../policy/read.ts";
import { nextSet, readProposal } from "../policy/rotation.ts";
import { readBase, services } from "./at-base.ts";
import type { AtBase, Services } from "./at-base.ts";

async function readRange({ repository, base }: AtBase, revision: string): Promise<Range> {
  const head = await repository.resolve(revision);
  const mergeBase = await repository.commonAncestor(base.commit, head);
  if (!mergeBase && (await repository.isShallow())) {
    throw new ChantError("revision-unknown", "this shallow clone does not reach where the range starts", {
      remedy: "Run `git fetch --unshallow`.",
    });
  }
  const graph = await repository.walk([head, `^${base.commit}`], { flags: ["--topo-order"] });
  return { head, mergeBase, graph };
}

async function judgeCommits({ repository, trust }: AtBase, range: Range): Promise<VerifiedCommit[]> {
  const commits = [...range.graph.keys()].reverse();
  const verdicts = await trust.attest(commits);
  const changedBy = await protectedChanges(repository, range, trust.policy.protectedPaths);
  return Promise.all(
    commits.map(async (commit) => {
      const text = (await repository.readObject(commit))?.content.toString() ?? "";
      const subject = /\n\n(.*)/.exec(text)?.[1] ?? "";
      return {
        ...(verdicts.get(commit) ?? unattested(commit, "")),
        commit,
        subject,
        protectedPaths: changedBy(commit),
      };
    }),
  );
}

function commitFailures(trust: Trust, judged: VerifiedCommit, input: VerifyInput): VerifyFailure[] {
  const { commit, level, reason, principal, aliases = [], protectedPaths } = judged;
  const failures: VerifyFailure[] = [];
  const isAuthorised = principal !== undefined && [principal, ...aliases].some(trust.mayChangePolicy);
  if (trust.policy.active && protectedPaths.length > 0 && !isAuthorised) {
    const message = `it changes ${protectedPaths.join(" and ")} without an admin's signature (${reason})`;
    failures.push({ code: "trust-change-unauthorised", message, commit });
  }
  if (input.require && level !== "attested")
    failures.push({ code: "commit-unattested", message: reason, commit });
  return failures;
}

/** What is wrong with base's policy, and with the one that merging the range would put in its place. */
async function policyFailures(
  plugin: Plugin,
  atBase: AtBase,
  proposed: string | null,
): Promise<VerifyFailure[]> {
  const { repository, trust, history, set } = atBase;
  const proposal = proposed === null ? null : await readProposal(plugin, filesAt(repository, proposed));
  const step = proposal && !history.broken ? nextSet(set, proposal) : null;
  const invalid = new Set([...trust.policy.problems, ...(proposal?.policy.problems ?? [])]);
  const rotations = [
    history.broken && describeBreak(history.broken),
    step && "problem" in step && step.problem,
  ];
  return [
    ...[...invalid].map((message) => ({ code: "trust-policy-invalid", message, commit: null })),
    ...rotations.flatMap((message) =>
      message ? [{ code: "signers-rotation-invalid", message, commit: null }] : [],
    ),
  ];
}

function verifyText({ ok, base, active, commits, failures }: VerifyDocument, style: Style): string {
  const rows = commits.map(({ commit, level, principal, subject }) => [
    commit.slice(0, 12),
    level,
    principal ?? "",
    subject,
  ]);
  const attested = commits.filter(({ level }) => level === "attested").length;
  const totals = `${count(commits.length, "commit")} since ${base.from === "flag" ? base.commit.slice(0, 12) : base.from}, ${attested} attested`;
  return [
    ...(rows.length > 0 ? [table(style, ["COMMIT", "LEVEL", "SIGNER", "SUBJECT"], rows), ""] : []),
    ...failures.map(({ code, commit, message }) =>
      [style.red(code), commit?.slice(0, 12), message].filter(Boolean).join("  "),
    ),
    `${ok ? style.green("ok") : style.red("failed")}: ${totals}${active ? "" : " (base has no signers)"}`,
  ].join("\n");
}

async function verify(
  injected: Services,
  { plugin, input, terminal }: CommandCall<VerifyInput>,
): Promise<CommandResult<VerifyDocument>> {
  terminal.progress("Verifying the commits");
  const atBase = await readBase(injected);
  const { base, trust } = atBase;
  const range = await readRange(atBase, input.head ?? "HEAD");
  const commits = await judgeCommits(atBase, range);
  const changesPolicy = commits.some(({ protectedPaths }) => protectedPaths.length > 0);
  const failures = [
    ...(await policyFailures(plugin, atBase, changesPolicy ? range.head : null)),
    ...commits.flatMap((commit) => commitFailures(trust, commit, input)),
  ];
  if (input.require && !trust.policy.active && failures.length === 0)
    failures.push({ code: "commit-unattested", message: "base has no signers to attest with", commit: null });

  const data = {
    ok: failures.length === 0,
    base,
    head: range.head,
    active: trust.policy.active,
    commits,
    failures,
  };
  return { data, text: (style) => verifyText(data, style), exitCode: data.ok ? 0 : 1 };
}

export default inject(services, verify);
