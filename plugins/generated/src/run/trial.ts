import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { oncePer } from "@chant-host/lib/collections";
import { gitService, isChantError } from "chant-host/plugin";
import type { Plugin, Workspace } from "chant-host/plugin";
import { remove, statOf } from "../safety/files.ts";
import { refuseAfterKill, withSite } from "../safety/site.ts";
import { Snapshot } from "../safety/snapshot.ts";
import type { Outcome, Site } from "../safety/snapshot.ts";
import { declaredTargets, filesOf, generatedTargets } from "../targets.ts";
import type { Target } from "../targets.ts";
import { execute } from "./execute.ts";
import type { Failure } from "./execute.ts";
import { deferringInterrupts } from "./interrupts.ts";
import { jobsOf } from "./jobs.ts";
import type { Job } from "./jobs.ts";
import { watchTwins } from "./twins.ts";

/** A run of a generator that left the working tree as it was. */
export interface Trial {
  readonly job: Job;
  readonly outputs: ReadonlyMap<Target, Buffer | Failure>;
  /** What else it changed, which was undone. */
  readonly sideEffects: Outcome | null;
}

interface Setting {
  readonly plugin: Plugin;
  readonly workspace: Workspace;
  /** Null outside git. */
  readonly site: Site | null;
}

function failed(job: Job, failure: Failure): Trial {
  return { job, outputs: new Map(job.targets.map((target) => [target, failure])), sideEffects: null };
}

/** The words with `-o` or `--output` pointed at another file. Null unless they name the job's only file so. */
function redirect({ words, targets }: Job, cwd: string, to: string): string[] | null {
  const [target, ...others] = targets;
  if (!target || others.length > 0) return null;
  const redirected = words.map((word, index) => {
    const prefix = /^(?:-o|--output)=/.exec(word)?.[0] ?? "";
    const isOutput = prefix !== "" || ["-o", "--output"].includes(words[index - 1] ?? "");
    return isOutput && resolve(cwd, word.slice(prefix.length)) === resolve(cwd, target.file.path)
      ? prefix + to
      : word;
  });
  return redirected.some((word, index) => word !== words[index]) ? redirected : null;
}

function outputAt(file: string): Buffer | Failure {
  return statOf(file)?.isDirectory() === false ? readFileSync(file) : { reason: "it wrote no such file" };
}

/** Tries a job, and answers also for those of the `waiting` that its run turns out to serve. */
async function tryJob(
  { plugin, workspace, site }: Setting,
  job: Job,
  waiting: Iterable<Job>,
  scratch: string,
  signal: AbortSignal,
): Promise<Trial> {
  if (job.refusal) return failed(job, { reason: job.refusal });
  const cwd = join(workspace.root, job.member.dir);
  const temporary = join(mkdtempSync(join(scratch, "output-")), basename(job.targets[0]?.path ?? ""));
  const redirected = redirect(job, cwd, temporary);
  if (!redirected && !site)
    return failed(job, { reason: "it writes in place, which can only be undone in a git checkout" });

  const files = (targets: Iterable<Target>): string[] => filesOf(workspace, targets);
  const snapshot = site && (await Snapshot.take(site, files(job.targets), files(declaredTargets(workspace))));
  const served = watchTwins(workspace, job, redirected ? [] : waiting);
  const outputs = new Map<Target, Buffer | Failure>();
  let sideEffects: Outcome | null;
  try {
    const failure = await execute(plugin, redirected ?? job.words, cwd, signal);
    for (const target of [job, ...(failure ? [] : served())].flatMap(({ targets }) => targets))
      outputs.set(target, failure ?? outputAt(redirected ? temporary : join(workspace.root, target.path)));
  } finally {
    sideEffects = snapshot && (await snapshot.restore(files(outputs.keys())));
  }
  return { job, outputs, sideEffects };
}

async function tryJobs(setting: Setting, jobs: readonly Job[], signal: AbortSignal): Promise<Trial[]> {
  if (setting.site) refuseAfterKill(setting.plugin, setting.site);
  const scratch = mkdtempSync(join(tmpdir(), "chant-generated-"));
  try {
    const trials: Trial[] = [];
    const waiting = new Set(jobs);
    for (const job of waiting) {
      waiting.delete(job);
      const trial = signal.aborted
        ? failed(job, { reason: "it was interrupted" })
        : await tryJob(setting, job, waiting, scratch, signal);
      trials.push(trial);
      for (const other of waiting)
        if (other.targets.every((target) => trial.outputs.has(target))) waiting.delete(other);
    }
    return trials;
  } finally {
    remove(scratch);
  }
}

/** Runs each distinct generator of the files that exist, one after another. */
export const trialsOf = oncePer(async (workspace: Workspace, plugin: Plugin): Promise<Trial[]> => {
  const exists = ({ path }: Target): boolean => workspace.tree.typeOf(path) === "file";
  const jobs = jobsOf(generatedTargets(workspace)).filter(({ targets }) => targets.some(exists));
  if (jobs.length === 0) return [];
  const repository = (await plugin.resolve(gitService)).find(workspace.root);
  const run = (site: Site | null): Promise<Trial[]> =>
    deferringInterrupts((signal) => tryJobs({ plugin, workspace, site }, jobs, signal));
  try {
    return await (repository ? withSite(plugin, repository, run) : run(null));
  } catch (error) {
    if (!isChantError(error)) throw error;
    return jobs.map((job) =>
      failed(job, { reason: `${error.code}: ${error.message}`, detail: error.remedy ?? "" }),
    );
  }
});
