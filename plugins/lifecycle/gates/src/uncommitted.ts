import { createHash } from "node:crypto";
import { createReadStream, existsSync, readlinkSync } from "node:fs";
import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Git, Repository } from "chant-host/plugin";
import { isWithin, pathFrom, sortedJson } from "chant-host/plugin-kit";
import { fieldsOf, overlookedEdits } from "chant-host/plugin-kit/git";

const STATUS = [
  "--no-optional-locks",
  "status",
  "--porcelain",
  "-z",
  "--no-renames",
  "--untracked-files=all",
  "--ignore-submodules=none",
];
/** Two letters of status and a space. */
const PATH_OFFSET = 3;
const EXECUTABLE = 0o100;

/** What is on disk, by path from the git root. */
export type Uncommitted = Readonly<Record<string, string>>;

async function listUncommitted(repository: Repository): Promise<Buffer[]> {
  const [status, overlooked] = await Promise.all([repository.runBytes(STATUS), overlookedEdits(repository)]);
  const shown = fieldsOf(status).map((field) => field.subarray(PATH_OFFSET));
  return [...shown, ...overlooked.map((path) => Buffer.from(path))];
}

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

/** The files that differ from HEAD and that git does not ignore, but for those at or below `exempt`. Nothing is stored. */
export async function uncommittedIn(
  git: Git,
  repository: Repository,
  exempt: readonly string[] = [],
): Promise<Uncommitted> {
  const { root } = repository;
  const skipped = exempt.map((path) => pathFrom(root, path));
  const states = new Map<string, string>();
  for (const bytes of await listUncommitted(repository)) {
    const path = bytes.toString();
    if (skipped.some((dir) => isWithin(path, dir))) continue;
    states.set(path, await stateOf(git, Buffer.concat([Buffer.from(`${root}/`), bytes])));
  }
  return Object.fromEntries(states);
}
