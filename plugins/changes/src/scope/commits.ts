import type { Trust } from "chant-host/contracts/identity";
import type { Judge } from "chant-host/contracts/write-scope";
import type { Base } from "chant-host/plugin";
import type { JudgedCommit, ScopeFinding, ScopeReport } from "../../contract.ts";
import { carriedTouches } from "../git/carried.ts";
import type { Commit } from "../git/history.ts";
import type { Subject } from "../subject.ts";
import type { CommitTest, Objection, Writing } from "./tests.ts";

export interface Bench {
  readonly base: Base | null;
  /** Null while the plugin is off, so that nothing is attested. */
  readonly trust: Trust | null;
  /** Null when no rule limits any writer. */
  readonly judge: Judge | null;
  readonly tests: readonly CommitTest[];
}

/** A merge that adds nothing to its parents, such as a forge's trial merge, has no writer to vouch for. */
function writesNothing({ parents, touches }: Commit): boolean {
  return parents.length > 1 && touches.length === 0;
}

async function writingsOf({ history, sessions }: Subject, { trust, judge }: Bench): Promise<Writing[]> {
  const commits = (await history).filter((commit) => !writesNothing(commit));
  const provenance = trust?.policy.active ? await trust.attest(commits.map(({ id }) => id)) : null;
  return commits.map((commit) => {
    const { level = "unattested", principal: named = null, reason } = provenance?.get(commit.id) ?? {};
    const signer = level === "attested" ? named : null;
    const principal = signer ?? (commit.email || null);
    const claim = { principal, sessions: commit.agent === null ? sessions : [commit.agent, ...sessions] };
    return {
      commit,
      level,
      reason: reason ?? "base has no signers",
      signer,
      principal,
      scope: judge?.scopeOf(claim) ?? null,
    };
  });
}

/** Git does not say whose edit a merge carried to another path, so each writer answers for it, in its last commit. */
async function withCarriedTouches(
  subject: Subject,
  writings: readonly Writing[],
): Promise<readonly Writing[]> {
  const carried = await carriedTouches(subject.repository, subject.range, await subject.history);
  if (carried.length === 0) return writings;
  const lastByWriter = new Map(
    writings.map((each) => [JSON.stringify([each.principal, each.commit.agent]), each]),
  );
  const answering = new Set(lastByWriter.values());
  return writings.map((writing) => {
    const { commit } = writing;
    return answering.has(writing)
      ? { ...writing, commit: { ...commit, touches: [...commit.touches, ...carried] } }
      : writing;
  });
}

function describe({ commit, principal, signer, scope }: Writing, isStaged: boolean): JudgedCommit {
  return {
    commit: isStaged ? null : commit.id,
    subject: commit.subject,
    principal,
    attested: signer !== null,
    class: scope?.class ?? "human",
    agent: scope?.agent ?? null,
    paths: commit.touches.length,
  };
}

function findingOf(judged: JudgedCommit, { code, path, verb, message }: Objection): ScopeFinding {
  const { commit, principal, agent } = judged;
  const id = `finding:${code}:${commit ?? "staged"}${path === null ? "" : `:${path}`}`;
  return { id, code, commit, path, principal, class: judged.class, agent, verb, message };
}

/** Puts each commit of the range to every test, oldest first. */
export async function judgeCommits(subject: Subject, bench: Bench): Promise<ScopeReport> {
  const writings = await withCarriedTouches(subject, await writingsOf(subject, bench));
  const outcomes = await Promise.all(
    writings.map(async (writing) => {
      const judged = describe(writing, subject.range.isStaged);
      const objections = await Promise.all(bench.tests.map((test) => test(writing)));
      return { judged, findings: objections.flat().map((objection) => findingOf(judged, objection)) };
    }),
  );
  const commits = outcomes.map(({ judged }) => judged);
  return {
    base: bench.base?.commit ?? null,
    restricted: bench.judge?.restricted ?? [],
    agents: bench.judge?.agents ?? [],
    commits,
    claimed: commits.filter(({ attested }) => !attested).length,
    findings: outcomes.flatMap(({ findings }) => findings),
  };
}
