import { chmodSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin, Workspace } from "chant-host/plugin";
import { realPathOf } from "chant-host/plugin-kit";
import { execute, STDOUT_HINT } from "../run/execute.ts";
import type { Failure } from "../run/execute.ts";
import type { Job } from "../run/jobs.ts";
import { whileOutdated } from "../run/outdate.ts";
import { watchTwins, watchWrites } from "../run/twins.ts";
import { contentOf, remove } from "../safety/files.ts";
import type { Scratch } from "../scratch/open.ts";
import { sandboxFor } from "../scratch/sandbox.ts";
import { filesOf } from "../targets.ts";
import type { Target } from "../targets.ts";
import { watchForEscape } from "./escape.ts";

const WRITE_REFUSED = /EROFS|read-only file system/i;
const OWNER_MAY_WRITE = 0o200;

export interface Setting {
  readonly plugin: Plugin;
  readonly workspace: Workspace;
  readonly scratch: Scratch;
  readonly signal: AbortSignal;
}

export interface Request {
  readonly job: Job;
  /** The other jobs, which this run may turn out to serve. */
  readonly waiting: Iterable<Job>;
  /** The files of the copy that are taken away first. */
  readonly without?: readonly string[];
  /** The files of the copy that first get a space at the end of each line. */
  readonly marred?: readonly string[];
  /** Whether the job's files are dated before their sources. */
  readonly outdated?: boolean;
}

export interface Attempt {
  readonly outputs: ReadonlyMap<Target, Buffer | Failure>;
  /** Whether every output is what the checkout holds. */
  readonly isInStep: boolean;
  /** The job's files in the copy that it did not write, not even with what they held. */
  readonly unwritten: readonly string[];
  /** Whether it got past the copy, and so must not run again. */
  readonly hasEscaped: boolean;
  /** The outdated files of the copy that it neither wrote nor was seen to read. */
  readonly untouched: readonly string[];
  /** Every file that it changed, by the original's absolute path. */
  readonly changed: readonly string[];
}

/** Most tools can still read such a file, and will see that it is not what they write. */
function mar(file: string): void {
  const { atime, mtime, mode } = statSync(file);
  chmodSync(file, mode | OWNER_MAY_WRITE);
  writeFileSync(file, readFileSync(file, "latin1").replaceAll(/\r?\n|$/g, " $&"), "latin1");
  chmodSync(file, mode);
  utimesSync(file, atime, mtime);
}

export function copiesOf({ workspace, scratch }: Setting, targets: readonly Target[]): string[] {
  return filesOf(workspace, targets).map((file) => scratch.copy.mirror.copyOf(realPathOf(file)));
}

/** Variables such as PATH, VIRTUAL_ENV and a git hook's GIT_INDEX_FILE may lead into the checkout. */
function executeInCopy(
  { plugin, workspace, scratch, signal }: Setting,
  job: Job,
  onEnd: (output: string) => void,
): Promise<Failure | null> {
  const { mirror } = scratch.copy;
  const original = join(workspace.root, job.member.dir);
  const cwd = mirror.copyOf(original);
  const variables = Object.entries(plugin.env).map(
    ([name, value]) => [name, value && mirror.toCopy(value)] as const,
  );
  const env = { ...Object.fromEntries(variables), PWD: cwd };
  const words = job.words.map((word) => mirror.toCopy(word));
  return execute(plugin, words, {
    cwd,
    env,
    signal,
    original,
    onEnd,
    sandbox: scratch.isSandboxed ? sandboxFor(scratch.copy) : [],
  });
}

async function runOnce(
  setting: Setting,
  { job, waiting, without = [], marred = [], outdated }: Request,
): Promise<Omit<Attempt, "changed"> & { wasRefusedWrite: boolean }> {
  const { workspace } = setting;
  const { mirror } = setting.scratch.copy;
  const inCopy = { root: mirror.copyOf(workspace.root) };
  for (const file of without) remove(file);
  for (const file of marred) mar(file);

  const served = watchTwins(inCopy, job, waiting);
  const wroteCopy = watchWrites(inCopy, job.targets);
  const findEscape = watchForEscape(setting, job);
  let printed = "";
  const run = await whileOutdated(outdated ? copiesOf(setting, job.targets) : [], () =>
    executeInCopy(setting, job, (output) => (printed = output)),
  );
  const escape = await findEscape();
  const failure = escape ?? run.failure;

  const outputOf = (target: Target): Buffer | Failure => {
    if (failure) return { ...failure, detail: failure.detail?.replaceAll(mirror.top, "") };
    const content = contentOf(join(inCopy.root, target.path));
    return content ? mirror.fromCopy(content) : { reason: "it wrote no such file", detail: STDOUT_HINT };
  };
  const targets = [job, ...(failure ? [] : served())].flatMap((done) => done.targets);
  const outputs = new Map(targets.map((target) => [target, outputOf(target)]));
  const isInStep = [...outputs].every(
    ([{ path }, output]) => !("reason" in output) && contentOf(join(workspace.root, path))?.equals(output),
  );
  const skipped = job.targets.filter((target) => !wroteCopy(target));
  return {
    outputs,
    isInStep,
    untouched: run.untouched,
    unwritten: copiesOf(setting, skipped),
    hasEscaped: escape !== null,
    wasRefusedWrite: WRITE_REFUSED.test(printed),
  };
}

/** Runs a generator and resets the copy. If it wanted something that was left out or lent, that is copied and it runs again. */
export async function attempt(setting: Setting, request: Request): Promise<Attempt> {
  const { copy, notesAccess } = setting.scratch;
  const run = await runOnce(setting, request);
  const mayMissAnything = !notesAccess && !run.isInStep;
  const hasFailed = [...run.outputs.values()].some((output) => "reason" in output);
  const missed = [
    ...copy.leftOut().flatMap(({ path, wasUsed }) => (wasUsed || mayMissAnything ? path : [])),
    ...(hasFailed || run.wasRefusedWrite ? copy.lent : []),
  ];
  const changed = await copy.reset();
  if (missed.length === 0 || run.hasEscaped) return { ...run, changed };
  await copy.copyAfterAll(missed);
  return attempt(setting, request);
}
