import { accessSync, constants, lstatSync } from "node:fs";
import { resolve } from "node:path";
import type { Repository } from "chant-host/plugin";
import { compareText } from "../text.ts";
import { fieldsOf, RAW_DIFF, readChanges } from "./changes.ts";
import { withScratchIndex } from "./scratch-index.ts";
import type { ScratchIndex } from "./scratch-index.ts";
import { MAX_FILE_BYTES, screen, TOO_LARGE } from "./screen.ts";
import type { Scanner } from "./screen.ts";

/** A checkout that is on a branch with a commit. */
export interface OnBranch {
  readonly repository: Repository;
  readonly branch: string;
  readonly head: string;
  /** The absolute path of its index. */
  readonly index: string;
}

/** A new file that a capture does not hold. */
export interface LeftOut {
  /** From the git root. */
  readonly path: string;
  /** It reads on from the path, as in "holds a GitHub token on line 3". It has none of a secret's value. */
  readonly reason: string;
}

export interface Capture {
  readonly tree: string;
  readonly leftOut: readonly LeftOut[];
  /** It holds `tree`, and knows the files on disk to match. */
  readonly index: ScratchIndex;
}

/** Null on a detached HEAD, and before the first commit. */
export async function onBranch(repository: Repository): Promise<OnBranch | null> {
  const args = ["rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--git-path", "index"];
  const { stdout } = await repository.attempt(args);
  const [, head, branch, index] = /^(\w+)\nrefs\/heads\/([^\n]+)\n(.+)\n$/s.exec(stdout.toString()) ?? [];
  return head && branch && index
    ? { repository, branch, head, index: resolve(repository.root, index) }
    : null;
}

function whyNotAdd(root: string, path: Buffer): string | null {
  const file = Buffer.concat([Buffer.from(`${root}/`), path]);
  try {
    const stats = lstatSync(file);
    if (stats.isDirectory()) return "is a git repository of its own";
    if (stats.isFile()) accessSync(file, constants.R_OK);
    return stats.size > MAX_FILE_BYTES ? TOO_LARGE : null;
  } catch {
    return "can't be read";
  }
}

async function addEverything(
  { repository }: OnBranch,
  index: ScratchIndex,
): Promise<{ untracked: Set<string>; leftOut: LeftOut[] }> {
  // These are the two halves of `git add --all`. Apart, they run at once, and new files can be looked at first.
  const [untracked] = await Promise.all([
    repository.runBytes(["ls-files", "--others", "--exclude-standard", "-z"]),
    index.run(["add", "--update"]),
  ]);
  const files = fieldsOf(untracked).map((path) => ({ path, reason: whyNotAdd(repository.root, path) }));
  await index.add(files.filter(({ reason }) => !reason).map(({ path }) => path));
  return {
    untracked: new Set(files.map(({ path }) => path.toString())),
    leftOut: files.flatMap(({ path, reason }) => (reason ? [{ path: path.toString(), reason }] : [])),
  };
}

/** Stores the working tree as a git tree: without ignored files, and without new files that hold a secret. */
export function withCapture<Result>(
  checkout: OnBranch,
  loadScanner: () => Promise<Scanner>,
  work: (capture: Capture) => Promise<Result>,
): Promise<Result> {
  const { repository, head } = checkout;
  return withScratchIndex(repository, async (index) => {
    index.copyFrom(checkout.index);
    const { untracked, leftOut } = await addEverything(checkout, index);
    const listChanges = ["diff-index", "--cached", "--diff-filter=AMT", ...RAW_DIFF, head, "--"];
    const [whole, changes] = await Promise.all([
      index.writeTree(),
      readChanges(repository, listChanges, { env: index.env }),
    ]);

    // After `git rm --cached`, a file is untracked although HEAD has it.
    const additions = changes.filter(({ status, path }) => status === "A" || untracked.has(path));
    const screened = await screen(repository, loadScanner, additions);
    if (screened.size > 0) await index.set([...screened.keys()], "before");
    const tree = screened.size > 0 ? await index.writeTree() : whole;
    for (const [{ path }, reason] of screened) leftOut.push({ path, reason });
    return work({ tree, leftOut: leftOut.sort((a, b) => compareText(a.path, b.path)), index });
  });
}
