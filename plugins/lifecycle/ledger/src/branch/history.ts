import type { GitHistory, WalkOptions } from "chant-host/contracts/history";
import type { LedgerChange, Repository } from "chant-host/plugin";
import type { Change } from "chant-host/plugin-kit/git";
import { holdsLines, parseDocument, parseLines, withoutFinalLineFeed } from "./lines.ts";
import { parseMessage } from "./message.ts";
import type { CommitMessage } from "./message.ts";

export interface FileEdit {
  readonly path: string;
  /** Blob ids, with null for no file. */
  readonly before: string | null;
  readonly after: string | null;
}

export interface PastCommit extends CommitMessage {
  readonly id: string;
  /** The header's value: a name, an address, seconds and a zone. */
  readonly author: string;
  readonly message: string;
  readonly edits: readonly FileEdit[];
}

/** What an edit did: it added lines, or it replaced the file, which null content deletes. */
export type Effect =
  | { readonly path: string; readonly mode: "append"; readonly content: Buffer }
  | { readonly path: string; readonly mode: "put"; readonly content: Buffer | null };

const blobOrNull = (id = ""): string | null => (/^0*$/.test(id) ? null : id);

function editOf({ path, before, after }: Change): FileEdit {
  return { path, before: blobOrNull(before.id), after: blobOrNull(after.id) };
}

async function editsByCommit(
  repository: GitHistory,
  commits: readonly string[],
): Promise<Map<string, FileEdit[]>> {
  const changes = await repository.changesByCommit(commits);
  return new Map([...changes].map(([id, each]) => [id, each.map(editOf)]));
}

/** The commits that a walk selects, newest first, without merges. */
export async function readCommits(
  repository: GitHistory,
  revisions: readonly string[],
  { flags = [], paths }: WalkOptions,
): Promise<PastCommit[]> {
  const graph = await repository.walk(revisions, { flags: ["--no-merges", ...flags], paths });
  const commits = [...(await editsByCommit(repository, [...graph.keys()]))].map(
    async ([id, edits]): Promise<PastCommit> => {
      const text = (await repository.readObject(id))?.content.toString() ?? "";
      const message = text.slice(text.indexOf("\n\n") + 2);
      return { id, author: /\nauthor (.*)/.exec(text)?.[1] ?? "", message, ...parseMessage(message), edits };
    },
  );
  return Promise.all(commits);
}

export async function editsBetween(repository: GitHistory, from: string, to: string): Promise<FileEdit[]> {
  return (await repository.diffTrees(from, to)).map(editOf);
}

/** What each commit made at or after a time changed. `--since` would stop at the first commit with an older date. */
export async function editsSince(
  repository: GitHistory,
  tip: string,
  time: number,
): Promise<Map<string, FileEdit[]>> {
  const listing = await repository.run(["rev-list", "--no-merges", "--timestamp", tip]);
  const recent = [...listing.matchAll(/^(\d+) (\w+)$/gm)].filter(
    ([, seconds]) => Number(seconds) >= Math.floor(time / 1000),
  );
  return editsByCommit(
    repository,
    recent.map(([, , id = ""]) => id),
  );
}

export async function blobOf(repository: Repository, id: string | null): Promise<Buffer | null> {
  return id === null ? null : ((await repository.readObject(id))?.content ?? null);
}

export async function effectOf(repository: Repository, { path, ...edit }: FileEdit): Promise<Effect> {
  const [before, after] = await Promise.all([
    blobOf(repository, edit.before),
    blobOf(repository, edit.after),
  ]);
  const kept = before?.length
    ? Buffer.concat([withoutFinalLineFeed(before), Buffer.from("\n")])
    : Buffer.alloc(0);
  if (after === null || !holdsLines(path) || !after.subarray(0, kept.length).equals(kept))
    return { path, mode: "put", content: after };
  // A copy, so that a long history does not keep every version of the file in memory.
  return { path, mode: "append", content: Buffer.from(withoutFinalLineFeed(after.subarray(kept.length))) };
}

/** An effect as guards and readers see it, or the last of its lines. A deleted or unreadable file is an empty record. */
export function changesOf({ path, mode, content }: Effect, last = Infinity): LedgerChange[] {
  if (mode === "put") return [{ path, mode, record: parseDocument(content) ?? {} }];
  return parseLines<LedgerChange["record"]>(content, undefined, last).records.map((record) => ({
    path,
    mode,
    record,
  }));
}
