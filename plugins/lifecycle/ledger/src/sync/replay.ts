import type { GitHistory } from "chant-host/contracts/history";
import { ChantError, isChantError } from "chant-host/plugin";
import type { GovernedPlugin } from "chant-host/plugin";
import { LOST, race } from "chant-host/plugin-kit/git";
import type { RefusedWrite } from "../../contract.ts";
import { droppedLines } from "../branch/dropped.ts";
import type { DroppedLines } from "../branch/dropped.ts";
import { guard } from "../branch/guard.ts";
import { blobOf, changesOf, effectOf, readCommits } from "../branch/history.ts";
import type { PastCommit } from "../branch/history.ts";
import { commitDetached } from "../branch/import.ts";
import type { NewCommit } from "../branch/import.ts";
import { appendLines, holdsLines, linesIn } from "../branch/lines.ts";
import { openSnapshot } from "../branch/snapshot.ts";

export interface Replay {
  /** What the local branch should become. */
  readonly tip: string;
  /** Local lines that `tip` lacks, besides those of the refused commits. */
  readonly dropped: readonly DroppedLines[];
  readonly replayed: number;
  readonly refused: readonly RefusedWrite[];
}

type ReadFile = (path: string) => Promise<Buffer | null>;

function same(a: Buffer | null, b: Buffer | null): boolean {
  return a === null || b === null ? a === b : a.equals(b);
}

/** The commit as it would be on the newer tip. Throws if it conflicts, or if a guard vetoes it. */
async function rebuild(
  plugin: GovernedPlugin,
  repository: GitHistory,
  commit: PastCommit,
  read: ReadFile,
): Promise<NewCommit> {
  const files = new Map<string, Buffer | null>();
  const changes = [];
  for (const edit of commit.edits) {
    const [effect, current] = await Promise.all([effectOf(repository, edit), read(edit.path)]);
    const { path, mode, content } = effect;
    if (mode === "put" && holdsLines(path) && !same(current, content))
      throw new ChantError("ledger-conflict", `it rewrites ${path}, which may only grow`);
    if (mode === "put" && !same(current, content) && !same(current, await blobOf(repository, edit.before)))
      throw new ChantError("ledger-conflict", `it replaces ${path}, which the remote has changed too`);
    files.set(path, mode === "append" ? appendLines(path, current, content) : content);
    changes.push(...changesOf(effect));
  }
  await guard(plugin, { message: commit.subject, by: commit.by, changes, replayed: true });
  return { message: commit.message, author: commit.author, files };
}

/** The local commits that the remote lacks, oldest first. One that a copy of this clone delivered is left out. */
async function undelivered(repository: GitHistory, local: string, remote: string): Promise<PastCommit[]> {
  const [ours, theirs] = await Promise.all([
    readCommits(repository, [local, `^${remote}`], { flags: ["--topo-order"] }),
    repository.run(["rev-list", "--format=%B", remote, `^${local}`]),
  ]);
  const delivered = new Set(theirs.split(/\s+/));
  return ours.filter(({ writeId }) => writeId === null || !delivered.has(writeId)).reverse();
}

async function linesWrittenBy(repository: GitHistory, { edits }: PastCommit): Promise<string[]> {
  const effects = await Promise.all(edits.map((edit) => effectOf(repository, edit)));
  return effects.flatMap(({ content }) => [...linesIn(content)]);
}

/** Stacks the local commits on the remote's tip. A commit that can't come along is kept under a ref of its own. */
export async function replay(
  plugin: GovernedPlugin,
  repository: GitHistory,
  tips: { readonly local: string; readonly remote: string },
): Promise<Replay | typeof LOST> {
  const snapshot = openSnapshot(repository, tips.remote);
  const written = new Map<string, Buffer | null>();
  const read: ReadFile = async (path) =>
    written.has(path) ? (written.get(path) ?? null) : snapshot.bytes(path);

  const commits: NewCommit[] = [];
  const refused: RefusedWrite[] = [];
  const setAside = new Set<string>();
  for (const commit of await undelivered(repository, tips.local, tips.remote)) {
    try {
      const rebuilt = await rebuild(plugin, repository, commit, read);
      for (const [path, content] of rebuilt.files) written.set(path, content);
      commits.push(rebuilt);
    } catch (error) {
      // A crash is no verdict on the commit, so it leaves the branch as it is.
      if (!isChantError(error) || ["plugin-failed", "git-failed"].includes(error.code)) throw error;
      const ref = `refs/chant/refused/${commit.id}`;
      if ((await race(repository, ["update-ref", ref, commit.id])) === null) return LOST;
      refused.push({ ref, message: commit.subject, reason: `${error.code}: ${error.message}` });
      for (const line of await linesWrittenBy(repository, commit)) setAside.add(line);
    }
  }

  const tip = await commitDetached(repository, tips.remote, commits);
  if (tip === null) return LOST;
  const dropped = (await droppedLines(repository, tips.local, tip))
    .map(({ path, lines }) => ({ path, lines: lines.filter((line) => !setAside.has(line)) }))
    .filter(({ lines }) => lines.length > 0);
  return { tip, dropped, replayed: commits.length, refused };
}
