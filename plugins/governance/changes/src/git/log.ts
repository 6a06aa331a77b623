import type { GitHistory } from "chant-host/contracts/history";
import type { Change } from "chant-host/plugin-kit/git";

export interface Commit {
  readonly id: string;
  readonly parents: readonly string[];
  /** The author's address, then the committer's if it is another. */
  readonly addresses: readonly string[];
  readonly subject: string;
  /** What each `Chant-Agent` line names. */
  readonly sessions: readonly string[];
  /** What it changed itself. A rename is a deletion and an addition. */
  readonly touches: readonly Change[];
}

const FIELDS = ["%H", "%P", "%ae", "%ce", "%s", "%B"];

/** Any line counts, not only a trailer: a squash indents or lists the messages, and adds paragraphs after them. */
const SESSION_LINE = /^[ \t>*-]*Chant-Agent[ \t]*:(?:[ \t]*\r?\n(?=[ \t]))?[ \t]*(\S.*)/gim;

function sessionsIn(message: string): string[] {
  const names = Array.from(message.matchAll(SESSION_LINE), ([, name = ""]) => name.trimEnd());
  return [...new Set(names)];
}

export async function readCommits(
  repository: GitHistory,
  selection: readonly string[],
  input?: string,
): Promise<Commit[]> {
  const log = await repository.log(FIELDS, selection, { input });
  return log.map(
    ({
      fields: [id = "", parents = "", author = "", committer = "", subject = "", message = ""],
      changes,
    }) => ({
      id,
      parents: parents.split(" ").filter(Boolean),
      addresses: author === committer ? [author] : [author, committer],
      subject,
      sessions: sessionsIn(message),
      touches: changes,
    }),
  );
}
