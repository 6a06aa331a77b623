import {
  chmodSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { ChantError } from "chant-host/plugin";
import type { FileChange, PlannedFile } from "chant-host/plugin";
import writeFileAtomic from "write-file-atomic";
import { writeFailed } from "./errors.ts";

const START_BYTES = 64 * 1024;

export interface Step extends FileChange {
  readonly mode: number | undefined;
  readonly regenerable: boolean;
}

function bytesOf(content: string | Uint8Array | null): Buffer | null {
  return content === null ? null : Buffer.from(content);
}

function same(a: Buffer | null, b: Buffer | null): boolean {
  return a === null || b === null ? a === b : a.equals(b);
}

/** Reading a pipe would wait for ever, and an atomic write would put a file in place of a device. */
function requireRegular(path: string): void {
  if (statSync(path).isFile()) return;
  throw new ChantError("write-failed", `${path} can't be written, since it is not a regular file`, {
    remedy: "Name a file.",
  });
}

function currentBytes(path: string): Buffer | null {
  if (!existsSync(path)) return null;
  requireRegular(path);
  try {
    return readFileSync(path);
  } catch (error) {
    throw writeFailed(path, error);
  }
}

/** A log can be too large to read whole. A pipe or a device holds nothing that could be lost. */
export function startOf(path: string): Buffer | null {
  if (!existsSync(path) || !statSync(path).isFile()) return null;
  const start = Buffer.alloc(START_BYTES);
  try {
    const descriptor = openSync(path, "r");
    const size = readSync(descriptor, start);
    closeSync(descriptor);
    return start.subarray(0, size);
  } catch (error) {
    throw writeFailed(path, error);
  }
}

function conflict(path: string): ChantError {
  return new ChantError("write-conflict", `${path} changed while this write was being prepared`, {
    remedy: "Nothing was written. Run the command again.",
  });
}

export function planStep(file: PlannedFile): Step {
  const before = currentBytes(file.path);
  if (file.expected !== undefined && !same(before, bytesOf(file.expected))) throw conflict(file.path);
  const { path, content, facts = {}, mode, regenerable = false } = file;
  return { path, before, after: bytesOf(content), facts, mode, regenerable };
}

/** Guards take time, and what they approved must still be what is replaced. */
export function requireUnchanged(steps: readonly Step[]): void {
  const moved = steps.find((step) => !same(step.before, currentBytes(step.path)));
  if (moved) throw conflict(moved.path);
}

function modeOf(path: string): number {
  return statSync(path).mode & 0o777;
}

export function changesFile({ path, before, after, mode }: Step): boolean {
  return !same(before, after) || (before !== null && mode !== undefined && mode !== modeOf(path));
}

/** The temporary name is fixed, so the next write clears what a killed one left. */
function stagedFor(path: string): string {
  return `${path}.chant-tmp`;
}

function putUnflushed(path: string, content: Buffer, mode: number | undefined): void {
  const staged = stagedFor(path);
  const stage = (): void => writeFileSync(staged, content, { flag: "wx", mode });
  try {
    stage();
  } catch {
    rmSync(staged, { force: true });
    stage();
  }
  if (mode !== undefined) chmodSync(staged, mode);
  renameSync(staged, path);
}

function put({ path, before, after, mode, regenerable }: Step): void {
  if (after === null) return rmSync(path, { force: true });
  if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true });
  if (regenerable) putUnflushed(path, after, mode ?? (before ? modeOf(path) : undefined));
  else writeFileAtomic.sync(path, after, { mode });
}

export function putAll(steps: readonly Step[]): void {
  for (const [index, step] of steps.entries()) {
    try {
      put(step);
    } catch (error) {
      if (existsSync(stagedFor(step.path))) rmSync(stagedFor(step.path), { force: true });
      for (const done of steps.slice(0, index).reverse())
        put({ ...done, before: done.after, after: done.before, mode: undefined });
      throw writeFailed(step.path, error);
    }
  }
}
