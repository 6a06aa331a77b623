/** @unstable It serves the built-ins, and may change in any release. */
import { defineService } from "chant-host/plugin";
import type { GitOptions, Repository, ServiceToken } from "chant-host/plugin";
import type { Change } from "chant-host/plugin-kit/git";

export interface DiffOptions {
  /** Otherwise a rename is a deletion and an addition. */
  readonly renames?: boolean;
  /** Only these files and directories, which are no patterns. */
  readonly paths?: readonly string[];
}

export interface CommitDiffOptions extends DiffOptions {
  /** A merge has no changes, or those against each parent in turn, or the files that differ from every parent's. */
  readonly merges?: "none" | "separate" | "combined";
}

export interface WalkOptions extends Pick<DiffOptions, "paths"> {
  /** Further options of `git rev-list`, such as `--first-parent`. */
  readonly flags?: readonly string[];
}

export interface LoggedCommit {
  /** What each placeholder gave. */
  readonly fields: readonly string[];
  readonly changes: readonly Change[];
}

/** Full commit ids. */
export interface RevisionRange {
  /** The first revision that was named. */
  readonly start: string;
  /** Where a diff starts: `start`, or the merge base for `A...B`. */
  readonly base: string;
  readonly head: string;
}

/** A repository that can say what changed. Whatever a branch's `.gitmodules` says, it gives every path, as written. */
export interface GitHistory extends Repository {
  /** From one tree or commit to another. */
  diffTrees(from: string, to: string, options?: DiffOptions): Promise<Change[]>;
  /** From a commit to the index, or to the one that `env` names. */
  diffIndex(commit: string, options?: GitOptions): Promise<Change[]>;
  /** From a commit to the tracked files on disk. An edited file's `after.id` is zeros. */
  diffWorkingTree(commit: string, options?: DiffOptions & GitOptions): Promise<Change[]>;
  /** What each commit changed, in their order. The git processes don't grow with the commits. */
  changesByCommit(commits: readonly string[], options?: CommitDiffOptions): Promise<Map<string, Change[]>>;
  /** The commits that `git log` selects with these arguments. `placeholders` are such as `%H` and `%s`. */
  log(
    placeholders: readonly string[],
    selection: readonly string[],
    options?: DiffOptions & GitOptions,
  ): Promise<LoggedCommit[]>;
  /** The parents of each commit that the revisions reach, newest first. One that starts with `^` is left out, with its own history. */
  walk(revisions: readonly string[], options?: WalkOptions): Promise<Map<string, string[]>>;
  /** The best common ancestor of the first commit and a merge of the others, or null if there is none. */
  commonAncestor(...commits: readonly string[]): Promise<string | null>;
  /** Fails with `revision-unknown` if there is none. `spec` names the two commits in that error. */
  mergeBase(spec: string, start: string, head: string): Promise<string>;
  /** Reads `A..B`, `A...B` or `A`. B is `HEAD` when it is left out. */
  range(spec: string): Promise<RevisionRange>;
}

export interface Histories {
  of(repository: Repository): GitHistory;
}

export const historyService: ServiceToken<Histories> = defineService("history.service");
