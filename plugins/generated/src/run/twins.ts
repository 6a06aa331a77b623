import { statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Workspace } from "chant-host/plugin";
import { filesOf } from "../targets.ts";
import type { Job } from "./jobs.ts";

/** Twins are the jobs of different members that have the same words. */
export function isTwin(a: Job, b: Job): boolean {
  return isDeepStrictEqual(a.words, b.words) && a.refusal === b.refusal;
}

function writtenAt(file: string): number | null {
  try {
    return statSync(file).mtimeMs;
  } catch {
    return null;
  }
}

/**
 * A shared script may write every member's files, or only those of the directory it runs in. Call this
 * before a job runs: the function that it gives then tells which twins had all their files written.
 */
export function watchTwins(workspace: Workspace, job: Job, candidates: Iterable<Job>): () => Job[] {
  const twins = [...candidates].filter((other) => isTwin(job, other));
  const files = filesOf(
    workspace,
    twins.flatMap(({ targets }) => targets),
  );
  const before = new Map(files.map((file) => [file, writtenAt(file)]));
  const wasWritten = (file: string): boolean => ![null, before.get(file)].includes(writtenAt(file));
  return () => twins.filter(({ targets }) => filesOf(workspace, targets).every(wasWritten));
}
