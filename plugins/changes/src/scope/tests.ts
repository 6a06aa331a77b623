import type { ProvenanceLevel } from "chant-host/contracts/identity";
import type { Verdict, WriterScope } from "chant-host/contracts/write-scope";
import type { Awaitable, Repository } from "chant-host/plugin";
import type { ScopeFinding } from "../../contract.ts";
import type { Commit } from "../git/history.ts";
import { CommitWrite, pathsFrom } from "./writes.ts";

/** A commit, and what is known of its writer. */
export interface Writing {
  readonly commit: Commit;
  readonly level: ProvenanceLevel;
  /** Why it has that level. */
  readonly reason: string;
  /** Null unless a key that base trusts signed it. */
  readonly signer: string | null;
  /** The signer, else the author that it claims. */
  readonly principal: string | null;
  readonly scope: WriterScope | null;
}

export type Objection = Pick<ScopeFinding, "code" | "path" | "verb" | "message">;

export type CommitTest = (writing: Writing) => Awaitable<Objection[]>;

export function objectToCommit(code: string, message: string): Objection[] {
  return [{ code, path: null, verb: null, message }];
}

export function requireAttested({ level, reason }: Writing): Objection[] {
  const isAccepted = level === "attested" || level === "adopted";
  return isAccepted ? [] : objectToCommit("commit-unattested", `the commit is not attested: ${reason}`);
}

async function objectionsTo(path: string, answer: Awaitable<Verdict>): Promise<Objection[]> {
  const { code, verb, reason } = await answer;
  return code === null ? [] : [{ code, path, verb, message: `${path} ${reason}` }];
}

/** The write scope test, for a workspace at `root` from the git root. */
export function withinScope(repository: Repository, root: string): CommitTest {
  const fromRoot = pathsFrom(root);
  return ({ commit, scope }) => {
    if (!scope?.isRestricted) return [];
    if (scope.barred?.code) return objectToCommit(scope.barred.code, scope.barred.reason);

    // Nearly every write is allowed at once, and costs no promise.
    const open: Promise<Objection[]>[] = [];
    for (const touch of commit.touches) {
      const path = fromRoot(touch.path);
      const answer = scope.judge(new CommitWrite(repository, commit, touch, path));
      if ("then" in answer || answer.code !== null) open.push(objectionsTo(path, answer));
    }
    return open.length === 0 ? [] : Promise.all(open).then((lists) => lists.flat());
  };
}
