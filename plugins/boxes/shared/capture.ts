import { accessSync, constants, existsSync, lstatSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { GitHistory } from "chant-host/contracts/history";
import type { Repository } from "chant-host/plugin";
import { fieldsOf, GITLINK, MAX_FILE_BYTES, TOO_LARGE, withScratchIndex } from "chant-host/plugin-kit/git";
import type { Change, ScratchIndex } from "chant-host/plugin-kit/git";

const SUBMODULE_ENTRY = new RegExp(`\0${GITLINK} [^\t]+\t([^\0]+)`, "g");

/** A checkout that has a commit. */
export interface Checkout {
  readonly repository: GitHistory;
  /** Null on a detached HEAD. */
  readonly branch: string | null;
  readonly head: string;
  /** The absolute path of its index. */
  readonly index: string;
}

export interface OnBranch extends Checkout {
  readonly branch: string;
}

/** Something on disk that a capture does not hold. */
export interface LeftOut {
  /** From the git root. */
  readonly path: string;
  /** It reads on from the path, as in "can't be read". */
  readonly reason: string;
}

export interface Capture {
  readonly tree: string;
  /** From HEAD to `tree`. */
  readonly changes: readonly Change[];
  readonly leftOut: readonly LeftOut[];
  /** Those that are checked out. `tree` has only the commit that each is at. */
  readonly submodules: readonly string[];
  /** It holds `tree`, and knows the files on disk to match. */
  readonly index: ScratchIndex;
}

/** Null before the first commit. */
export async function checkoutOf(repository: GitHistory): Promise<Checkout | null> {
  const args = ["rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--git-path", "index"];
  const { stdout } = await repository.attempt(args);
  const answer = /^([0-9a-f]+)\n(?:refs\/heads\/([^\n]+)|HEAD)\n(.+)\n$/s.exec(stdout.toString());
  const [, head, branch = null, index] = answer ?? [];
  return head && index ? { repository, branch, head, index: resolve(repository.root, index) } : null;
}

/** Null on a detached HEAD too. */
export async function onBranch(repository: GitHistory): Promise<OnBranch | null> {
  const checkout = await checkoutOf(repository);
  return checkout?.branch ? { ...checkout, branch: checkout.branch } : null;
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

async function addEverything(repository: Repository, index: ScratchIndex): Promise<LeftOut[]> {
  // These are the two halves of `git add --all`. Apart, they run at once, and new files can be looked at first.
  const [untracked] = await Promise.all([
    repository.runBytes(["ls-files", "--others", "--exclude-standard", "-z"]),
    index.run(["add", "--update"]),
  ]);
  const files = fieldsOf(untracked).map((path) => ({ path, reason: whyNotAdd(repository.root, path) }));
  await index.add(files.filter(({ reason }) => !reason).map(({ path }) => path));
  return files.flatMap(({ path, reason }) => (reason ? [{ path: path.toString(), reason }] : []));
}

/** Git overlooks files in the directory of a submodule that is not checked out. */
async function findSubmodules(
  repository: Repository,
  tree: string,
): Promise<{ present: string[]; overlooked: LeftOut[] }> {
  // With -d, it lists only directories and submodules, which is far less than the index.
  const entries = `\0${await repository.run(["ls-tree", "-r", "-d", "-z", tree])}`.matchAll(SUBMODULE_ENTRY);
  const inUse = [...entries]
    .map(([, path = ""]) => path)
    .filter((path) => {
      const dir = join(repository.root, path);
      return existsSync(dir) && lstatSync(dir).isDirectory() && readdirSync(dir).length > 0;
    });
  const isPresent = (path: string): boolean => existsSync(join(repository.root, path, ".git"));
  const reason = "is a submodule that is not checked out, and has files";
  return {
    present: inUse.filter(isPresent),
    overlooked: inUse.filter((path) => !isPresent(path)).map((path) => ({ path, reason })),
  };
}

/** Stores the working tree as a git tree, without ignored files. Screen its changes before it leaves the machine. */
export function withCapture<Result>(
  checkout: Checkout,
  work: (capture: Capture) => Promise<Result>,
): Promise<Result> {
  const { repository, head } = checkout;
  return withScratchIndex(repository, async (index) => {
    index.copyFrom(checkout.index);
    const unfit = await addEverything(repository, index);
    const written = index.writeTree();
    const [tree, { present, overlooked }, changes] = await Promise.all([
      written,
      written.then((id) => findSubmodules(repository, id)),
      repository.diffIndex(head, { env: index.env }),
    ]);
    return work({ tree, changes, leftOut: [...unfit, ...overlooked], submodules: present, index });
  });
}
