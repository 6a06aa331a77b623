import type { GitHistory, Histories } from "chant-host/contracts/history";
import type { Plugin } from "chant-host/plugin";
import type { ChangesInput } from "../contract.ts";
import { readDiff } from "./git/diff.ts";
import type { Difference } from "./git/diff.ts";
import { readHistory } from "./git/history.ts";
import type { Commit } from "./git/log.ts";
import type { Range } from "./git/range.ts";

/** What is being judged. Git works on `diff` and `history` while the rules are loaded. */
export interface Subject {
  readonly repository: GitHistory;
  readonly range: Range;
  /** The sessions that every commit is narrowed to. */
  readonly sessions: readonly string[];
  readonly diff: Promise<readonly Difference[]>;
  readonly history: Promise<readonly Commit[]>;
}

export function openSubject(
  plugin: Plugin,
  histories: Histories,
  range: Range,
  input: ChangesInput,
): Subject {
  const repository = histories.of(plugin.git.open());
  const history = readHistory(histories, repository, range);
  const diff = readDiff(repository, range);
  // If the rules fail to load, nothing awaits these.
  void Promise.allSettled([history, diff]);

  const ambient = range.isStaged ? plugin.env.CHANT_AGENT || undefined : undefined;
  const sessions = [input.as, ambient].filter((name) => name !== undefined);
  return { repository, range, sessions, diff, history };
}
