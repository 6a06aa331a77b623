import { joinPath } from "chant-host/plugin-kit";
import type { LineRange } from "../../contract.ts";
import type { Region } from "../region/region.ts";
import { git, hunksIn, LOG, PLAIN_DIFF } from "./git.ts";
import type { History, Hunk } from "./git.ts";

/** A file as a commit left it. The blob of a deleted one is all zeros. */
export interface FileVersion {
  readonly sha: string;
  readonly path: string;
  readonly blob: string;
}

/** One commit's part in a region. */
export interface Touch {
  readonly sha: string;
  /** For a line range, where it stood after the commit. */
  readonly lines: readonly LineRange[] | null;
  /** For a directory, the files in it that the commit changed. */
  readonly files: readonly FileVersion[];
}

/** Where a line of the working tree is in the last commit. An edited line stands for all that its hunk replaced. */
function committedLine(hunks: readonly Hunk[], line: number, edge: keyof LineRange): number {
  let shift = 0;
  for (const { oldStart, oldCount, newStart, newCount } of hunks) {
    // An empty side of a hunk is numbered by the line before it.
    const oldFirst = oldStart + Number(oldCount === 0);
    const newFirst = newStart + Number(newCount === 0);
    if (line < newFirst) break;
    if (line < newFirst + newCount) return edge === "start" ? oldFirst : oldFirst + oldCount - 1;
    shift += oldCount - newCount;
  }
  return line + shift;
}

/** Null if none of the lines has been committed. */
async function committedRange(history: History, path: string, lines: LineRange): Promise<LineRange | null> {
  const { repository, workspace, rev } = history;
  if (workspace.at !== null) return lines;
  if (!(await repository.readObject(`${rev}:${joinPath(workspace.displayRoot, path)}`))) return null;
  const diff = ["diff", ...PLAIN_DIFF, "--unified=0", "--inter-hunk-context=0", rev, "--", path];
  const hunks = hunksIn(await git(history, diff));
  const start = committedLine(hunks, lines.start, "start");
  const end = committedLine(hunks, lines.end, "end");
  return start <= end ? { start, end } : null;
}

async function touchesOfLines(history: History, path: string, lines: LineRange): Promise<Touch[]> {
  const range = await committedRange(history, path, lines);
  if (!range) return [];
  const log = await git(history, [
    ...LOG,
    "--format=commit %H",
    `-L${range.start},${range.end}:${path}`,
    history.rev,
  ]);
  // Each line of a patch starts with a marker, so no file's content can pass for a commit.
  const [, ...entries] = `\n${log}`.split("\ncommit ");
  return entries.map((entry) => ({
    sha: entry.split("\n", 1)[0] ?? "",
    lines: hunksIn(entry).map(({ newStart, newCount }) => ({
      start: newStart,
      end: newStart + Math.max(newCount - 1, 0),
    })),
    files: [],
  }));
}

/** For each commit that changed one of the paths, the files there that changed. Newest first. */
export async function changesUnder(history: History, paths: readonly string[]): Promise<Touch[]> {
  const walk = ["--relative", "--topo-order", "--root", "--no-follow", history.rev];
  const log = await history.repository.log(["%H"], walk, { paths, cwd: history.workspace.root });
  return log.map(({ fields: [sha = ""], changes }) => ({
    sha,
    lines: null,
    files: changes.map(({ path, after }) => ({ sha, path, blob: after.id })),
  }));
}

/** The commits that made a region what it is, newest first. A file is followed through renames. */
export async function touchesOf(history: History, { path, parts, type, lines }: Region): Promise<Touch[]> {
  if (lines) return touchesOfLines(history, path, lines);
  if (type === "dir") return changesUnder(history, parts);
  const log = await git(history, [...LOG, "--format=%H", "--follow", history.rev, "--", path]);
  return log
    .split("\n")
    .filter(Boolean)
    .map((sha) => ({ sha, lines: null, files: [] }));
}
