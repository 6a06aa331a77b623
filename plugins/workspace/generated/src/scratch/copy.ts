import {
  chmodSync,
  constants,
  copyFileSync,
  mkdirSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import type { Stats } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { filesAt } from "chant-host/plugin-kit";
import { isSame, namesIn, stampOf, statOf } from "../safety/files.ts";
import { Allowance } from "./allowance.ts";
import { ChangeWatcher } from "./changes.ts";
import { isAtOrBelow } from "./mirror.ts";
import type { Mirror } from "./mirror.ts";
import { isInstall, isLarge, makeStandIn } from "./stand-ins.ts";
import { discard, unlock } from "./temporary.ts";
import { borrowObjects, contentForCopy, isGitDirectory, listsWorktrees } from "./tool-files.ts";
import { copiedWorktree } from "./worktrees.ts";

/** A reflink where the file system has them. A hard link would pass a write on to the user's file. */
const COPY_MODE = constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL;

/** What has gone meanwhile, or what the user may not read, is of no use to a generator either. */
const SKIPPED_ERRORS = new Set(["ENOENT", "EACCES"]);

/** The parts of a git directory that can be large, and that few commands read. */
const GIT_STORES = ["lfs", "annex", "chant"];

/** With no sandbox, a file up to this size is searched for the checkout's path. */
const MAX_SEARCHED_BYTES = 1024 * 1024;

export interface CopyPlan {
  readonly mirror: Mirror;
  /** Asked about each directory. Gives the paths below it that need be copied only if a generator turns to them. */
  optionalBelow(dir: string, names: readonly string[]): Promise<readonly string[]>;
  readonly signal: AbortSignal;
  readonly isSandboxed: boolean;
  /** With no sandbox only a copy can undo a write to the checkout, so no other optional path is left out. */
  readonly spared: ReadonlySet<string>;
  /** Hears of each original as it is copied. */
  readonly onOriginal?: (path: string, stats: Stats) => void;
}

interface Directory {
  readonly names: readonly string[];
  readonly mode: number;
  readonly mtimeMs: number;
}

/** Both `make` and git go by these. */
function setTimes(copy: string, mtimeMs: number): void {
  utimesSync(copy, mtimeMs / 1000, mtimeMs / 1000);
}

/** A copy of the checkout that is made once, and reset after each generator. Every path here is the original's. */
export class ScratchCopy {
  readonly mirror: Mirror;
  /** The object stores that the copy reads in place. */
  readonly borrowed = new Set<string>();
  /** Installed packages that the sandbox mounts read-only, in place of a copy. */
  readonly lent = new Set<string>();
  readonly #plan: CopyPlan;
  readonly #directories = new Map<string, Directory>();
  readonly #stamps = new Map<string, string | undefined>();
  readonly #optional = new Set<string>();
  readonly #wanted = new Set<string>();
  /** Each tells whether a generator has turned to it. */
  readonly #standIns = new Map<string, () => boolean>();
  readonly #allowance = new Allowance();
  readonly #watcher = new ChangeWatcher();

  constructor(plan: CopyPlan) {
    this.#plan = plan;
    this.mirror = plan.mirror;
  }

  async make(): Promise<void> {
    await this.#place(sep);
    await this.#watcher.take();
  }

  /** Undoes what a generator did, and gives the files that it had changed, added or removed. */
  async reset(): Promise<string[]> {
    const changed: string[] = [];
    // Parents come first, so that nothing is removed through a link that a generator put in a directory's place.
    const suspects = ((await this.#watcher.take()) ?? [sep]).sort((a, b) => a.length - b.length);
    for (const path of suspects) {
      if (this.#directories.has(dirname(path))) await this.#restore(path, changed);
    }
    for (const parent of new Set(suspects.map(dirname))) this.#settle(parent);
    await this.#watcher.take();
    return changed;
  }

  /** What was left out, and whether a generator has turned to it. Ask before `reset`. */
  leftOut(): { path: string; wasUsed: boolean }[] {
    return [...this.#standIns].map(([path, wasUsed]) => ({ path, wasUsed: wasUsed() }));
  }

  /** Whether the copy lacks this path's content. */
  isLeftOut(path: string): boolean {
    return [...this.#standIns.keys()].some((left) => isAtOrBelow(path, left));
  }

  async copyAfterAll(paths: readonly string[]): Promise<void> {
    for (const path of paths) {
      this.#discard(path);
      this.#wanted.add(path);
      await this.#place(path);
      this.#settle(dirname(path));
    }
    await this.#watcher.take();
  }

  close(): void {
    this.#watcher.close();
  }

  async #place(path: string): Promise<void> {
    const stats = statOf(path);
    if (!stats) return;
    const { mirror } = this;
    const copy = mirror.copyOf(path);
    const isLeftOut = !stats.isSymbolicLink() && this.#isWorthLeavingOut(path);
    if (!isLeftOut) this.#plan.onOriginal?.(path, stats);

    if (stats.isSymbolicLink()) symlinkSync(mirror.targetFor(path), copy);
    else if (mirror.isAboveRoot(path)) return this.#placeDirectory(path, stats);
    else if (!mirror.isCopied(path)) symlinkSync(path, copy);
    else if (isLeftOut) this.#leaveOut(path, stats);
    else if (basename(path) === "objects" && isGitDirectory(dirname(path), mirror)) {
      borrowObjects(path, copy);
      this.borrowed.add(path);
    } else if (stats.isDirectory()) return this.#placeDirectory(path, stats);
    else if (stats.isFile()) this.#placeFile(path, stats);
    this.#stamps.set(path, stampOf(statOf(copy)));
  }

  #isWorthLeavingOut(path: string): boolean {
    if (!this.#optional.has(path) || this.#wanted.has(path)) return false;
    const { isSandboxed, spared } = this.#plan;
    if (isSandboxed) return isLarge(path);
    // A tool that misses its installed packages may download others.
    if (isInstall(path)) return false;
    if (spared.has(path) || isGitDirectory(dirname(path), this.mirror)) return isLarge(path);
    this.#allowance.spendOn(path);
    return false;
  }

  #leaveOut(path: string, stats: Stats): void {
    const copy = this.mirror.copyOf(path);
    if (stats.isDirectory() && isInstall(path)) {
      mkdirSync(copy);
      this.lent.add(path);
    } else this.#standIns.set(path, makeStandIn(path, stats, copy));
  }

  #placeFile(path: string, { mode, mtimeMs, size }: Stats): void {
    const copy = this.mirror.copyOf(path);
    try {
      const isSearched = !this.#plan.isSandboxed && size <= MAX_SEARCHED_BYTES;
      const content = contentForCopy(path, this.mirror, isSearched);
      if (content === null) copyFileSync(path, copy, COPY_MODE);
      else writeFileSync(copy, content, { mode });
      setTimes(copy, mtimeMs);
    } catch (error) {
      if (!SKIPPED_ERRORS.has(String((error as NodeJS.ErrnoException).code))) throw error;
    }
  }

  async #placeDirectory(path: string, { mode, mtimeMs }: Stats): Promise<void> {
    // The rest is synchronous, so this is where an interrupt is heard.
    await nextTurn();
    this.#plan.signal.throwIfAborted();

    const names = await this.#survey(path);
    mkdirSync(this.mirror.copyOf(path), { recursive: true });
    for (const name of names) await this.#place(join(path, name));
    // The top holds copies of secrets, and stays private.
    this.#directories.set(path, { names, mtimeMs, mode: path === sep ? 0o700 : (mode & 0o777) | 0o700 });
    this.#settle(path);
  }

  /** A directory's entries. It also learns which paths below it are optional. */
  async #survey(dir: string): Promise<string[]> {
    const names = namesIn(dir);
    if (!this.mirror.isCopied(dir)) {
      // A directory above the checkout may be one that can be entered and not listed.
      const below = this.mirror.roots.filter((root) => isAtOrBelow(root, dir));
      return [...new Set([...names, ...below.map((root) => relative(dir, root).split(sep)[0] ?? "")])];
    }
    if (listsWorktrees(dir, this.mirror))
      return names.filter((name) => copiedWorktree(join(dir, name), this.mirror) !== null);
    const optional = isGitDirectory(dir, this.mirror)
      ? GIT_STORES.map((name) => join(dir, name))
      : await this.#plan.optionalBelow(dir, names);
    for (const path of optional) this.#optional.add(path);
    return names;
  }

  /** Gives a directory its mode and time again, and watches it, since it may have been replaced. */
  #settle(path: string): void {
    const directory = this.#directories.get(path);
    if (!directory) return;
    const copy = this.mirror.copyOf(path);
    chmodSync(copy, directory.mode);
    setTimes(copy, directory.mtimeMs);
    this.#watcher.add(copy, path);
  }

  async #restore(path: string, changed: string[]): Promise<void> {
    const copy = this.mirror.copyOf(path);
    const directory = this.#directories.get(path);
    const stats = statOf(copy);
    if (directory && stats?.isDirectory()) {
      chmodSync(copy, directory.mode);
      for (const name of new Set([...directory.names, ...namesIn(copy)]))
        await this.#restore(join(path, name), changed);
      return this.#settle(path);
    }
    if (!directory && stampOf(stats) === this.#stamps.get(path)) return;

    const wasPlaced = directory !== undefined || this.#stamps.has(path);
    if (![this.#standIns, this.borrowed, this.lent].some((left) => left.has(path))) {
      unlock(copy);
      const files = stats?.isDirectory() ? filesAt(this.mirror.top, path) : [path];
      for (const file of files) if (!isSame(file, this.mirror.copyOf(file))) changed.push(file);
    }
    this.#discard(path);
    if (wasPlaced) await this.#place(path);
  }

  #discard(path: string): void {
    const forgotten = [path];
    for (const next of forgotten) {
      for (const name of this.#directories.get(next)?.names ?? []) forgotten.push(join(next, name));
      for (const known of [this.#directories, this.#stamps, this.#standIns, this.borrowed, this.lent])
        known.delete(next);
      this.#watcher.remove(next);
    }
    discard(this.mirror.copyOf(path));
  }
}
