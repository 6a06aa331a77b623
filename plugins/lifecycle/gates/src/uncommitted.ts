import { createHash } from "node:crypto";
import { createReadStream, existsSync, readlinkSync } from "node:fs";
import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Git, Repository } from "chant-host/plugin";
import { isWithin, pathFrom, sortedJson } from "chant-host/plugin-kit";
import { uncommittedFiles } from "chant-host/plugin-kit/git";
import type { UncommittedFile } from "chant-host/plugin-kit/git";
import { isOwnLog } from "./own-logs.ts";

const EXECUTABLE = 0o100;

/** What is on disk, by path from the git root. */
export type Uncommitted = Readonly<Record<string, string>>;

async function contentOf(file: Buffer): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(file), hash);
  return hash.digest("hex");
}

async function stateOfRepository(git: Git, repository: Repository): Promise<string> {
  const head = await repository.readObject("HEAD");
  return sortedJson({ commit: head?.id ?? null, files: await uncommittedIn(git, repository) });
}

/** The path is bytes, since a name need not be UTF-8. */
async function stateOf(git: Git, path: Buffer): Promise<string> {
  const stats = await lstat(path).catch(() => null);
  if (stats?.isSymbolicLink()) return `link ${readlinkSync(path)}`;
  if (stats?.isFile()) return `${stats.mode & EXECUTABLE ? "program" : "file"} ${await contentOf(path)}`;
  const dir = path.toString();
  return existsSync(join(dir, ".git")) ? stateOfRepository(git, git.open(dir)) : "absent";
}

/** A committed file is never taken for a log. */
async function isLog(file: Buffer, { isUntracked }: UncommittedFile): Promise<boolean> {
  const stats = isUntracked ? await lstat(file).catch(() => null) : null;
  return stats !== null && isOwnLog(file, stats);
}

/** The files that differ from HEAD and that git does not ignore, but for chant's logs and those at or below `exempt`. */
export async function uncommittedIn(
  git: Git,
  repository: Repository,
  exempt: readonly string[] = [],
): Promise<Uncommitted> {
  const { root } = repository;
  const skipped = exempt.map((path) => pathFrom(root, path));
  const states = new Map<string, string>();
  for (const entry of await uncommittedFiles(repository)) {
    const path = entry.path.toString();
    const file = Buffer.concat([Buffer.from(`${root}/`), entry.path]);
    if (skipped.some((dir) => isWithin(path, dir)) || (await isLog(file, entry))) continue;
    states.set(path, await stateOf(git, file));
  }
  return Object.fromEntries(states);
}
