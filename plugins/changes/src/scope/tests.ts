import type { ProvenanceLevel } from "chant-host/contracts/identity";
import type { WriterScope } from "chant-host/contracts/write-scope";
import type { Awaitable, Repository } from "chant-host/plugin";
import type { ScopeFinding } from "../../contract.ts";
import type { Commit } from "../git/history.ts";
import { pathsFrom, writeOf } from "./writes.ts";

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

/** The write scope test, for a workspace at `root` from the git root. */
export function withinScope(repository: Repository, root: string): CommitTest {
  const fromRoot = pathsFrom(root);
  return async ({ commit, scope }) => {
    if (!scope?.isRestricted) return [];
    if (scope.barred?.code) return objectToCommit(scope.barred.code, scope.barred.reason);

    const objections: Objection[] = [];
    for (const touch of commit.touches) {
      const path = fromRoot(touch.path);
      const answer = scope.judge(writeOf(repository, touch, path));
      const { code, verb, reason } = "then" in answer ? await answer : answer;
      if (code !== null) objections.push({ code, path, verb, message: `${path} ${reason}` });
    }
    return objections;
  };
}
