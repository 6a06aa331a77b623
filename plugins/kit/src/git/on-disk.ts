import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "chant-host/plugin";
import type { Change } from "./change.ts";

/** The fields of output that git printed under `-z`. */
export function fieldsOf(output: Buffer): Buffer[] {
  const fields: Buffer[] = [];
  for (let start = 0, end = output.indexOf(0); end >= 0; start = end + 1, end = output.indexOf(0, start))
    fields.push(output.subarray(start, end));
  return fields;
}

/** The reverse of `fieldsOf`. */
export function asFields(fields: readonly Buffer[]): Buffer {
  return Buffer.concat(fields.flatMap((field) => [field, Buffer.of(0)]));
}

/** A path as git's line-based inputs take it. */
export function quotePath(path: string): string {
  return `"${path.replaceAll(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

/** The blob id of each file, in order. A path is bytes where its name need not be UTF-8. */
export async function hashFiles(
  repository: Repository,
  paths: readonly (string | Buffer)[],
  flags: readonly string[] = [],
): Promise<string[]> {
  if (paths.length === 0) return [];
  // Latin-1 keeps every byte.
  const lines = paths.map((path) => quotePath(Buffer.from(path).toString("latin1")));
  const input = Buffer.from(lines.join("\n"), "latin1");
  const ids = await repository.run(["hash-object", "--stdin-paths", ...flags], { input });
  return ids.trimEnd().split("\n");
}

/** The id that each of these paths would have as a blob. Only regular files get one, and nothing is stored. */
export async function blobIdsOnDisk(
  repository: Repository,
  paths: Iterable<string>,
): Promise<Map<string, string>> {
  const files = [...paths].filter((path) =>
    lstatSync(join(repository.root, path), { throwIfNoEntry: false })?.isFile(),
  );
  const ids = await hashFiles(repository, files);
  return new Map(files.map((path, index) => [path, ids[index] ?? ""]));
}

/** The paths of those changes whose file on disk is as on the given side. */
export async function sameOnDisk(
  repository: Repository,
  changes: readonly Change[],
  side: "before" | "after",
): Promise<Set<string>> {
  const ids = await blobIdsOnDisk(
    repository,
    changes.map(({ path }) => path),
  );
  return new Set(
    changes.filter((change) => ids.get(change.path) === change[side].id).map(({ path }) => path),
  );
}

/** An entry of `ls-files -v --stage`, whose tag is a small letter under `--assume-unchanged` and S under `--skip-worktree`. */
const OVERLOOKED_ENTRY = /\0[a-zS] \d+ (\w+) \d\t([^\0]+)/g;

/** The files that differ from the index, and that git was told not to look at. */
export async function overlookedEdits(
  repository: Repository,
  below: readonly string[] = [],
): Promise<string[]> {
  const listing = `\0${await repository.run(["--literal-pathspecs", "ls-files", "-z", "-v", "--stage", "--", ...below])}`;
  const staged = new Map(Array.from(listing.matchAll(OVERLOOKED_ENTRY), ([, id, path = ""]) => [path, id]));
  const onDisk = await blobIdsOnDisk(repository, staged.keys());
  return [...onDisk].filter(([path, id]) => id !== staged.get(path)).map(([path]) => path);
}

const STATUS = [
  "status",
  "--porcelain",
  "-z",
  "--no-renames",
  "--untracked-files=all",
  "--ignore-submodules=none",
];
/** Two letters of status and a space. */
const PATH_OFFSET = 3;

export interface UncommittedFile {
  /** From the git root. */
  readonly path: Buffer;
  readonly isUntracked: boolean;
}

/** The files that differ from HEAD and that git does not ignore, even those that it was told not to look at. */
export async function uncommittedFiles(
  repository: Repository,
  below: readonly string[] = [],
): Promise<UncommittedFile[]> {
  const [status, overlooked] = await Promise.all([
    repository.runBytes(["--literal-pathspecs", "--no-optional-locks", ...STATUS, "--", ...below]),
    overlookedEdits(repository, below),
  ]);
  const shown = fieldsOf(status).map((field) => ({
    path: field.subarray(PATH_OFFSET),
    isUntracked: field.toString().startsWith("??"),
  }));
  return [...shown, ...overlooked.map((path) => ({ path: Buffer.from(path), isUntracked: false }))];
}

/** The files and whole directories that git ignores. `ls-files --directory` would miss those beside new files in a new directory. */
export async function ignoredPaths(repository: Repository): Promise<string[]> {
  const flags = ["--ignored=matching", "--ignore-submodules=all"];
  const entries = (await repository.run(["--no-optional-locks", ...STATUS, ...flags])).split("\0");
  return entries
    .filter((entry) => entry.startsWith("!!"))
    .map((entry) => entry.slice(PATH_OFFSET).replace(/\/$/, ""));
}

/** As `ignoredPaths`, from `cwd`, but a directory that holds only ignored files stands for them. Directories end in a slash. */
export async function ignoredTrees(repository: Repository, cwd?: string): Promise<string[]> {
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  return (await repository.run(args, { cwd })).split("\0").filter(Boolean);
}

/** Pathspecs that leave the files with a clean filter, which may strip what git then never has. That of Git LFS keeps all. */
export const ONLY_FILTERED: readonly string[] = [":(exclude,attr:!filter)", ":(exclude,attr:filter=lfs)"];
