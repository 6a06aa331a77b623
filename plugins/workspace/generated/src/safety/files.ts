import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import type { Stats } from "node:fs";
import { dirname, join } from "node:path";

/** Links are not followed. */
export function statOf(path: string): Stats | null {
  try {
    return lstatSync(path);
  } catch {
    return null;
  }
}

/** It differs after any write, and after the file is replaced. */
export function stampOf(stats: Stats | null): string | undefined {
  return stats ? `${stats.ino} ${stats.mode} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : undefined;
}

/** Empty if the directory can't be listed. */
export function namesIn(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch {
    return [];
  }
}

/** A path and all below it, parents first. */
export function* entriesAt(top: string): Generator<{ path: string; stats: Stats }> {
  const paths = [top];
  for (const path of paths) {
    const stats = statOf(path);
    if (!stats) continue;
    yield { path, stats };
    if (stats.isDirectory()) for (const name of namesIn(path)) paths.push(join(path, name));
  }
}

/** Null unless it is a file, or a link to one. */
export function contentOf(file: string): Buffer | null {
  return existsSync(file) && statSync(file).isFile() ? readFileSync(file) : null;
}

/** Whether two paths hold the same bytes with the same mode, the same link, or both nothing. */
export function isSame(a: string, b: string): boolean {
  const [first, second] = [statOf(a), statOf(b)];
  if (!first || !second) return first === second;
  if (first.mode !== second.mode || first.size !== second.size) return false;
  if (first.isSymbolicLink()) return readlinkSync(a) === readlinkSync(b);
  return first.isFile() && readFileSync(a).equals(readFileSync(b));
}

export function copy(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
}

export function remove(path: string): void {
  if (statOf(path)) rmSync(path, { recursive: true, force: true });
}

/** A linked worktree may be on another device than its git directory, where a rename would fail. */
export function move(from: string, to: string): void {
  if (!statOf(from)) return;
  copy(from, to);
  remove(from);
}

/** Removes a directory and then its parents, for as long as they are empty and pass the test. */
export function pruneEmpty(dir: string, mayRemove: (dir: string) => boolean): void {
  if (!existsSync(dir) || !mayRemove(dir) || readdirSync(dir).length > 0) return;
  rmdirSync(dir);
  pruneEmpty(dirname(dir), mayRemove);
}
