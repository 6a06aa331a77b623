import type { GitHistory } from "chant-host/contracts/history";
import { blobOf, editsBetween, effectOf } from "./history.ts";
import { holdsLines, linesIn } from "./lines.ts";

export interface DroppedLines {
  readonly path: string;
  readonly lines: readonly string[];
}

/** The lines that one commit has and a later one lacks. No write of ours removes a line, so someone used git. */
export async function droppedLines(
  repository: GitHistory,
  seen: string,
  tip: string,
): Promise<DroppedLines[]> {
  const dropped: DroppedLines[] = [];
  for (const edit of await editsBetween(repository, seen, tip)) {
    if (edit.before === null || !holdsLines(edit.path)) continue;
    const { path, mode, content } = await effectOf(repository, edit);
    if (mode === "append") continue;
    const kept = new Set(linesIn(content));
    const lines = [...linesIn(await blobOf(repository, edit.before))].filter((line) => !kept.has(line));
    if (lines.length > 0) dropped.push({ path, lines });
  }
  return dropped;
}
