import type { GitHistory } from "chant-host/contracts/history";
import type { Verdict } from "chant-host/contracts/write-scope";
import type { Awaitable } from "chant-host/plugin";
import type { ScopeFinding } from "../../contract.ts";
import { CommitWrite, pathsFrom } from "./writes.ts";
import type { Writer, Writing } from "./writings.ts";

export interface Objection extends Pick<ScopeFinding, "code" | "path" | "verb" | "message"> {
  /** Whom it is about. The default is the commit's first writer. */
  readonly writer?: Writer;
}

export type CommitTest = (writing: Writing) => Awaitable<Objection[]>;

export function objectToCommit(code: string, message: string): Objection[] {
  return [{ code, path: null, verb: null, message }];
}

export function requireAttested({ level, reason }: Writing): Objection[] {
  const isAccepted = level === "attested" || level === "adopted";
  return isAccepted ? [] : objectToCommit("commit-unattested", `the commit is not attested: ${reason}`);
}

/** A writer other than the one that the commit is listed under is named, since nothing else shows why it is refused. */
function objectionTo(
  { writers }: Writing,
  writer: Writer,
  path: string | null,
  verdict: Verdict,
): Objection[] {
  const { code, verb, reason } = verdict;
  if (code === null) return [];
  const whose = writer === writers[0] ? "" : ` (the commit is also by ${writer.principal})`;
  return [{ code, path, verb, writer, message: `${path === null ? "" : `${path} `}${reason}${whose}` }];
}

/** The write scope test, for a workspace at `root` from the git root. */
export function withinScope(repository: GitHistory, root: string): CommitTest {
  const fromRoot = pathsFrom(root);
  return (writing) => {
    const { commit, writers } = writing;
    // Nearly every write is allowed at once, and costs no promise.
    const open: Awaitable<Objection[]>[] = [];
    for (const writer of writers) {
      const { scope } = writer;
      if (scope?.barred) open.push(objectionTo(writing, writer, null, scope.barred));
      if (!scope?.isRestricted || scope.barred) continue;
      for (const touch of commit.touches) {
        const path = fromRoot(touch.path);
        const answer = scope.judge(new CommitWrite(repository, commit, touch, path));
        if ("then" in answer)
          open.push(answer.then((verdict) => objectionTo(writing, writer, path, verdict)));
        else if (answer.code !== null) open.push(objectionTo(writing, writer, path, answer));
      }
    }
    return open.length === 0 ? [] : Promise.all(open).then((lists) => lists.flat());
  };
}
