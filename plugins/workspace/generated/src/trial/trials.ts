import { join, resolve } from "node:path";
import { isChantError } from "chant-host/plugin";
import type { Plugin, Workspace } from "chant-host/plugin";
import { oncePer, pathFrom, realPathOf } from "chant-host/plugin-kit";
import { STDOUT_HINT } from "../run/execute.ts";
import type { Failure } from "../run/execute.ts";
import { deferringInterrupts } from "../run/interrupts.ts";
import { jobsOf, nestedRefusal } from "../run/jobs.ts";
import type { Job } from "../run/jobs.ts";
import { withScratch } from "../scratch/open.ts";
import { filesOf, generatedTargets } from "../targets.ts";
import type { Target } from "../targets.ts";
import { attempt, copiesOf } from "./attempt.ts";
import type { Attempt, Setting } from "./attempt.ts";
import { visibleToGit } from "./side-effects.ts";

/** What a generator did in the scratch copy. */
export interface Trial {
  readonly job: Job;
  readonly outputs: ReadonlyMap<Target, Buffer | Failure>;
  /** The other files that it changed, from the workspace root. */
  readonly sideEffects: readonly string[];
}

function failed(job: Job, failure: Failure): Trial {
  return { job, outputs: new Map(job.targets.map((target) => [target, failure])), sideEffects: [] };
}

/** Whether `-o` or `--output` names the job's only file. */
function namesItsOutput({ root }: Workspace, { member, words, targets }: Job): boolean {
  const named = words.flatMap((word, index) => {
    const value = /^(?:-o|--output)=(.*)/s.exec(word)?.[1];
    return value ?? (["-o", "--output"].includes(words[index - 1] ?? "") ? word : []);
  });
  const [target, ...others] = targets;
  if (!target || others.length > 0) return false;
  return named.some((path) => resolve(root, member.dir, path) === join(root, target.path));
}

/** A file that `-o` names must be written. Some generators, such as pip-compile, first read what it held. */
async function attemptNamedOutput(setting: Setting, job: Job): Promise<Attempt> {
  const fresh = await attempt(setting, { job, waiting: [], without: copiesOf(setting, job.targets) });
  if (fresh.isInStep || fresh.hasEscaped) return fresh;
  const inPlace = await attempt(setting, { job, waiting: [] });
  return inPlace.unwritten.length === 0 || inPlace.hasEscaped ? inPlace : fresh;
}

/** A generator that reads its file and leaves it may have found it current, or may never write. Spoiling it tells which. */
async function requireWriter(
  setting: Setting,
  job: Job,
  verdict: Attempt,
  read: readonly string[],
): Promise<Attempt> {
  let unproven = read;
  for (const spoiling of ["marred", "without"] as const) {
    if (unproven.length === 0) break;
    const probe = await attempt(setting, { job, waiting: [], outdated: true, [spoiling]: unproven });
    if (probe.hasEscaped) return probe;
    unproven = unproven.filter((file) => probe.unwritten.includes(file));
  }
  const failure = { reason: "it reads the file, and never writes it", detail: STDOUT_HINT };
  const outputs = new Map(verdict.outputs);
  for (const target of job.targets)
    if (copiesOf(setting, [target]).some((file) => unproven.includes(file))) outputs.set(target, failure);
  return { ...verdict, outputs };
}

/** A file that the generator left alone may only have looked newer than its sources, or be none of its business. */
async function attemptInPlace(setting: Setting, job: Job, waiting: Iterable<Job>): Promise<Attempt> {
  const first = await attempt(setting, { job, waiting });
  if (!first.isInStep || first.unwritten.length === 0) return first;
  const second = await attempt(setting, { job, waiting, outdated: true });
  if (!second.isInStep) return second;
  const { untouched, unwritten } = second;
  const verdict =
    untouched.length > 0 ? await attempt(setting, { job, waiting, without: untouched }) : second;
  const read = unwritten.filter((file) => !untouched.includes(file));
  return verdict.isInStep ? requireWriter(setting, job, verdict, read) : verdict;
}

/** Tries a job, and answers also for those of the `waiting` that its run turns out to serve. */
async function tryJob(setting: Setting, job: Job, waiting: Iterable<Job>): Promise<Trial> {
  const { plugin, workspace, scratch, signal } = setting;
  if (signal.aborted) return failed(job, { reason: "it was interrupted" });
  if (job.refusal) return failed(job, { reason: job.refusal });
  const realFiles = (targets: Iterable<Target>): string[] => filesOf(workspace, targets).map(realPathOf);
  const outside = realFiles(job.targets).find((file) => !scratch.copy.mirror.isCopied(file));
  if (outside) return failed(job, { reason: `it would write ${outside}, which is outside the checkout` });

  const { outputs, changed } = await (namesItsOutput(workspace, job)
    ? attemptNamedOutput(setting, job)
    : attemptInPlace(setting, job, waiting));
  const declared = new Set(realFiles(outputs.keys()));
  const others = changed.filter((file) => !declared.has(file));
  const visible = await visibleToGit(plugin, workspace, others);
  const trespass = await nestedRefusal(plugin, workspace, () => visible);
  if (trespass) return failed(job, { reason: trespass });
  return { job, outputs, sideEffects: visible.map((file) => pathFrom(workspace.root, file)) };
}

async function tryJobs(setting: Setting, jobs: readonly Job[]): Promise<Trial[]> {
  const trials: Trial[] = [];
  const waiting = new Set(jobs);
  for (const job of waiting) {
    waiting.delete(job);
    const trial = await tryJob(setting, job, waiting);
    trials.push(trial);
    for (const other of waiting)
      if (other.targets.every((target) => trial.outputs.has(target))) waiting.delete(other);
  }
  return trials;
}

/** Runs each distinct generator of the files that exist, one after another, each on the checkout as it is. */
export const trialsOf = oncePer(async (workspace: Workspace, plugin: Plugin): Promise<Trial[]> => {
  const exists = ({ path }: Target): boolean => workspace.tree.typeOf(path) === "file";
  const declared = await jobsOf(plugin, workspace, generatedTargets(workspace));
  const jobs = declared.filter(({ targets }) => targets.some(exists));
  if (jobs.length === 0) return [];
  try {
    return await deferringInterrupts((signal) =>
      withScratch(plugin, workspace, signal, (scratch) =>
        tryJobs({ plugin, workspace, scratch, signal }, jobs),
      ),
    );
  } catch (error) {
    if (!isChantError(error)) throw error;
    return jobs.map((job) =>
      failed(job, { reason: `${error.code}: ${error.message}`, detail: error.remedy ?? "" }),
    );
  }
});
