import { join } from "node:path";
import type { Plugin, Workspace } from "chant-host/plugin";
import { pathFrom, realPathOf } from "chant-host/plugin-kit";
import type { GeneratorRun } from "../../contract.ts";
import { remove } from "../safety/files.ts";
import { Snapshot } from "../safety/snapshot.ts";
import type { Site } from "../safety/snapshot.ts";
import { declaredTargets, filesOf } from "../targets.ts";
import { execute, STDOUT_HINT } from "./execute.ts";
import type { Failure } from "./execute.ts";
import { nestedRefusal } from "./jobs.ts";
import type { Job } from "./jobs.ts";
import { whileOutdated } from "./outdate.ts";
import { watchWrites } from "./twins.ts";

export interface Rewriting {
  readonly plugin: Plugin;
  readonly workspace: Workspace;
  readonly site: Site;
  readonly signal: AbortSignal;
}

export function planned({ member, command, targets, refusal }: Job): GeneratorRun {
  const files = targets.map(({ path }) => path);
  const status = refusal ? "failed" : "planned";
  return { member: member.name, command, files, status, changed: [], backup: null, error: refusal };
}

function unwritten({ tree }: Workspace, { targets }: Job): Failure | null {
  const missing = targets.find(({ path }) => tree.typeOf(path) !== "file");
  return missing ? { reason: `it did not write ${missing.path}`, detail: STDOUT_HINT } : null;
}

async function generate(
  { plugin, workspace, signal }: Omit<Rewriting, "site">,
  job: Job,
): Promise<Failure | null> {
  const cwd = join(workspace.root, job.member.dir);
  const run = (): Promise<Failure | null> => execute(plugin, job.words, { cwd, signal });
  const wasWritten = watchWrites(workspace, job.targets);
  const failure = (await run()) ?? unwritten(workspace, job);
  const skipped = job.targets.filter((target) => !wasWritten(target));
  if (failure || skipped.length === 0) return failure;

  const second = await whileOutdated(filesOf(workspace, skipped), run);
  // A generator that reads its file may keep parts of it, so only one that surely doesn't starts from nothing.
  if (second.untouched.length === 0 || !second.showsReads) return second.failure;
  for (const file of second.untouched) remove(realPathOf(file));
  return (await run()) ?? unwritten(workspace, job);
}

/** Runs a generator in place. If it fails, all that it changed is undone, and a file kept by hand always is. */
export async function rewrite(
  { plugin, workspace, site, signal }: Rewriting,
  job: Job,
): Promise<GeneratorRun> {
  if (job.refusal) return planned(job);
  const own = filesOf(workspace, job.targets);
  const declared = declaredTargets(workspace);
  const handWritten = filesOf(
    workspace,
    declared.filter(({ file }) => file.handWritten),
  );
  const snapshot = await Snapshot.take(site, own, filesOf(workspace, declared));

  const ownFailure = await generate({ plugin, workspace, signal }, job);
  const trespass = await nestedRefusal(plugin, workspace, () => snapshot.changedFiles());
  const failure = ownFailure ?? (trespass === null ? null : { reason: trespass });
  const outcome = await (failure ? snapshot.restore(own) : snapshot.accept(handWritten));
  const run = { ...planned(job), backup: outcome.kept && pathFrom(workspace.root, outcome.kept) };
  if (failure)
    return { ...run, status: "failed", error: [failure.reason, failure.detail].filter(Boolean).join("\n") };
  const changed = outcome.changed.map((path) => pathFrom(workspace.root, join(site.repository.root, path)));
  return { ...run, status: changed.length > 0 ? "rewritten" : "unchanged", changed };
}
