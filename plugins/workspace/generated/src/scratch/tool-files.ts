import { isUtf8 } from "node:buffer";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Mirror } from "./mirror.ts";
import { copiedWorktree } from "./worktrees.ts";

/** The files in which git, pnpm and Python's installers keep absolute paths. */
const HOLDERS = [
  /\/\.git$/,
  /\/(?:gitdir|commondir|config\.worktree)$/,
  /\/node_modules\/(?:\.bin\/[^/]+|\.modules\.yaml|\.pnpm-workspace-state[^/]*)$/,
  /\/site-packages\/(?:[^/]+\.(?:pth|egg-link)|_[^/]*editable[^/]*\.py)$/,
];

const INSTALLED = /\/(?:node_modules|site-packages)\//;

/** A copied file has another inode and change time, and git would take it for modified. */
const GIT_SETTINGS = "\n[core]\n\tcheckStat = minimal\n\ttrustctime = false\n\tfsmonitor = false\n";

/** A repository that is only a test's fixture is not in `.git`, and is copied like any files. */
export function isGitDirectory(dir: string, mirror: Mirror): boolean {
  if (!/\/\.git(?:\/|$)/.test(dir) && !mirror.roots.includes(dir)) return false;
  return ["HEAD", "objects", "refs"].every((name) => existsSync(join(dir, name)));
}

export function listsWorktrees(dir: string, mirror: Mirror): boolean {
  return basename(dir) === "worktrees" && isGitDirectory(dirname(dir), mirror);
}

/** Git reads the user's objects where they are, and writes new ones in the copy. */
export function borrowObjects(objects: string, copy: string): void {
  for (const name of ["info", "pack"]) mkdirSync(join(copy, name), { recursive: true });
  writeFileSync(join(copy, "info/alternates"), `${objects}\n`);
}

function isVenvScript(file: string): boolean {
  return basename(dirname(file)) === "bin" && existsSync(join(file, "../../pyvenv.cfg"));
}

/**
 * What the copy of a file must hold to lead to the copy. Null if it can be copied as it is. Tools' files are always
 * looked at, and under `isSearched` so is any other that is not an installed package's.
 */
export function contentForCopy(file: string, mirror: Mirror, isSearched: boolean): string | null {
  if (basename(file) === "gitdir" && listsWorktrees(dirname(dirname(file)), mirror)) {
    const worktree = copiedWorktree(dirname(file), mirror);
    if (worktree !== null) return `${mirror.copyOf(worktree)}\n`;
  }
  const isGitConfig = basename(file) === "config" && isGitDirectory(dirname(file), mirror);
  const isHolder = isGitConfig || isVenvScript(file) || HOLDERS.some((holder) => holder.test(file));
  if (!isHolder && (!isSearched || INSTALLED.test(file))) return null;
  const content = readFileSync(file);
  if (!isGitConfig && !mirror.roots.some((root) => content.includes(root))) return null;
  if (content.includes(0) || !isUtf8(content)) return null;
  return mirror.toCopy(content.toString()) + (isGitConfig ? GIT_SETTINGS : "");
}
