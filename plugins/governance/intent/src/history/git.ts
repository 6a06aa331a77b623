import type { GitHistory } from "chant-host/contracts/history";
import type { Workspace } from "chant-host/plugin";

/** A workspace's history up to one commit. */
export interface History {
  readonly repository: GitHistory;
  readonly workspace: Workspace;
  readonly rev: string;
}

/** Keeps the user's git settings from changing what is parsed. */
export const PLAIN_DIFF = ["--no-color", "--no-ext-diff", "--no-textconv"];
export const LOG = ["log", "--no-show-signature", ...PLAIN_DIFF];

/** Runs in the workspace root, and takes every path as it is written. */
export function git(
  { repository, workspace }: History,
  args: readonly string[],
  input?: string,
): Promise<string> {
  return repository.run(["--literal-pathspecs", ...args], { cwd: workspace.root, input });
}

export interface Hunk {
  readonly oldStart: number;
  readonly oldCount: number;
  readonly newStart: number;
  readonly newCount: number;
}

export function hunksIn(patch: string): Hunk[] {
  return [...patch.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map(
    ([, a, b = "1", c, d = "1"]) => ({
      oldStart: Number(a),
      oldCount: Number(b),
      newStart: Number(c),
      newCount: Number(d),
    }),
  );
}
