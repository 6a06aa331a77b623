import { compareText, wildcard } from "chant-host/plugin-kit";
import type { CheckRun, ForgeClient, GreenPolicy, JudgedPhase, ResolvedPhase, Verdict } from "../contract.ts";

export interface Judgement {
  readonly verdict: Verdict;
  /** The required phases in the order of `require`, and then the others. */
  readonly phases: readonly JudgedPhase[];
  readonly otherRuns: readonly CheckRun[];
}

/** One for each job, in order of name. */
function latestAttempts(runs: readonly CheckRun[]): CheckRun[] {
  const oldestFirst = runs.toSorted((a, b) => a.id - b.id);
  const latest = new Map(oldestFirst.map((run) => [JSON.stringify([run.name, run.job]), run]));
  return [...latest.values()].sort((a, b) => compareText(a.name, b.name));
}

function verdictOf({ conclusion }: CheckRun, phase: ResolvedPhase): Verdict {
  if (conclusion === null) return "undecided";
  if (conclusion === "skipped") return phase.skipped;
  return conclusion === "success" ? "pass" : "fail";
}

function worst(verdicts: readonly Verdict[]): Verdict {
  if (verdicts.includes("fail")) return "fail";
  return verdicts.includes("undecided") ? "undecided" : "pass";
}

/** Whether some name fits both patterns. */
function overlaps(first: string, second: string): boolean {
  const [ours, theirs] = [first.split("*"), second.split("*")];
  if (ours.length === 1 || theirs.length === 1) return wildcard(first)(second) || wildcard(second)(first);
  const [start = "", otherStart = ""] = [ours[0], theirs[0]];
  const [end = "", otherEnd = ""] = [ours.at(-1), theirs.at(-1)];
  const startsAlike = start.startsWith(otherStart) || otherStart.startsWith(start);
  return startsAlike && (end.endsWith(otherEnd) || otherEnd.endsWith(end));
}

function matching(pattern: string, runs: readonly CheckRun[]): CheckRun[] {
  const test = wildcard(pattern);
  return runs.filter(({ name, isPattern }) => (isPattern ? overlaps(pattern, name) : test(name)));
}

function judgePhase(phase: ResolvedPhase, required: boolean, latest: readonly CheckRun[]): JudgedPhase {
  const matches = phase.runs.map((pattern) => matching(pattern, latest));
  const unmatched = phase.runs.filter((_pattern, index) => matches[index]?.length === 0);
  const runs = [...new Set(matches.flat())].map((run) => ({ ...run, verdict: verdictOf(run, phase) }));
  const verdict = worst([...runs.map((run) => run.verdict), unmatched.length > 0 ? "undecided" : "pass"]);
  return { name: phase.name, required, verdict, runs, unmatched };
}

function judge(policy: GreenPolicy, attempts: readonly CheckRun[]): Judgement {
  const latest = latestAttempts(attempts);
  const judged = policy.phases.map((phase) => judgePhase(phase, policy.require.includes(phase.name), latest));
  const required = policy.require.flatMap((name) => judged.filter((phase) => phase.name === name));
  const matched = new Set(judged.flatMap(({ runs }) => runs.map(({ name }) => name)));
  return {
    verdict: worst(required.map(({ verdict }) => verdict)),
    phases: [...required, ...judged.filter((phase) => !phase.required)],
    otherRuns: latest.filter(({ name, isPattern }) => !isPattern && !matched.has(name)),
  };
}

/** Without `everyRun` the forge may stop at a failure, which no other job can make good. */
export async function judgeCommit(
  policy: GreenPolicy,
  forge: ForgeClient,
  commit: string,
  { everyRun = false } = {},
): Promise<Judgement> {
  const tests = policy.phases.flatMap(({ runs }) => runs.map(wildcard));
  const isJudged = (name: string): boolean => tests.some((test) => test(name));
  const suffice = (runs: readonly CheckRun[]): boolean => !everyRun && judge(policy, runs).verdict === "fail";
  return judge(policy, await forge.checkRuns(commit, isJudged, suffice));
}
