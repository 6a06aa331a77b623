import { isDeepStrictEqual } from "node:util";
import type { GitHistory } from "chant-host/contracts/history";
import { ChantError, messageOf as errorMessageOf } from "chant-host/plugin";
import type { Repository } from "chant-host/plugin";
import {
  committerIdent,
  LOST,
  readCommit,
  swapRef,
  tipOf,
  untilWon,
  writeCommit,
} from "chant-host/plugin-kit/git";
import { onBranch } from "../../../shared/capture.ts";
import type { OnBranch } from "../../../shared/capture.ts";
import type { Snapshot } from "../../contract.ts";
import { LOCAL_ONLY, SNAPSHOTS } from "../refs.ts";
import { asLocalPart, asSnapshot, messageOf, submoduleTrailers } from "./format.ts";
import type { Description, LocalPart } from "./format.ts";

export type NewSnapshot = Pick<Snapshot, "tree" | "kind" | "label" | "by">;

/** The snapshots of the branch that is checked out, as they stood when it was opened. */
export interface SnapshotStore {
  readonly checkout: OnBranch;
  readonly ref: string;
  readonly latest: Snapshot | null;
  /** The latest, if it is of this HEAD and has just this content. */
  latestWith(tree: string, local: LocalPart): Promise<Snapshot | null>;
  /** Makes it the branch's latest. Fails with `wip-race`. */
  append(snapshot: NewSnapshot, local: LocalPart): Promise<Snapshot>;
  /** Keeps it outside the branch's history, where no push reaches. */
  keepLocally(snapshot: NewSnapshot): Promise<Snapshot>;
}

/** The snapshots of a deleted branch `a` stand in the way of those of `a/b`, and the reverse. They stay in this clone. */
async function makeWay(repository: Repository, error: unknown): Promise<false> {
  const stale = /'(refs\/chant\/wip\/\S+)' exists; cannot create/.exec(errorMessageOf(error))?.[1];
  const tip = stale && (await tipOf(repository, stale));
  if (!stale || !tip) throw error;
  await holdLocally(repository, tip);
  await swapRef(repository, stale, tip, null);
  return false;
}

/** A lock that a killed git left behind is waited out. Only a ref that has really moved is a race. */
export async function moveSnapshots(
  repository: Repository,
  ref: string,
  from: string | null,
  to: string,
): Promise<void> {
  await untilWon(async () => {
    if (await swapRef(repository, ref, from, to).catch((error: unknown) => makeWay(repository, error)))
      return null;
    if ((await tipOf(repository, ref)) === from) return LOST;
    throw new ChantError("wip-race", `${ref} moved meanwhile`, { remedy: "Run the command again." });
  });
}

/** Keeps a snapshot, and what only this clone has of it, under the id of another that takes its place. */
export async function carryLocalPart(repository: Repository, from: string, to: string): Promise<void> {
  // A local part's parent is its snapshot, so it keeps both.
  const whole = (await tipOf(repository, LOCAL_ONLY + from)) ?? from;
  await repository.run(["update-ref", LOCAL_ONLY + to, whole]);
}

function holdLocally(repository: Repository, commit: string): Promise<void> {
  return carryLocalPart(repository, commit, commit);
}

/** A snapshot that was fetched has no more than its tree, whatever its message says. */
export async function localPartOf(repository: Repository, { commit, tree }: Snapshot): Promise<LocalPart> {
  const whole = await readCommit(repository, LOCAL_ONLY + commit);
  return whole ? asLocalPart(whole) : { tree, submodules: new Map() };
}

export async function requireBranch(repository: GitHistory): Promise<OnBranch> {
  const checkout = await onBranch(repository);
  if (checkout) return checkout;
  throw new ChantError("wip-no-branch", "HEAD is detached, or its branch has no commit yet", {
    remedy: "Run `git switch -c <branch>`, or make the first commit.",
  });
}

export async function openStore(checkout: OnBranch, session: string | null): Promise<SnapshotStore> {
  const { repository, branch, head } = checkout;
  const ref = SNAPSHOTS + branch;
  const [tip, ident] = await Promise.all([readCommit(repository, ref), committerIdent(repository)]);

  async function write({ tree, ...rest }: NewSnapshot, parents: string[], trailers = ""): Promise<Snapshot> {
    const description: Description = { branch, head, ...rest };
    const message = messageOf(description, session) + trailers;
    const content = { tree, parents, author: ident, committer: ident, message };
    return asSnapshot(await writeCommit(repository, content)) as Snapshot;
  }

  const latest = asSnapshot(tip);
  return {
    checkout,
    ref,
    latest,
    async latestWith(tree, local) {
      if (latest?.head !== head || latest.tree !== tree) return null;
      return isDeepStrictEqual(await localPartOf(repository, latest), local) ? latest : null;
    },
    async append(given, { tree, submodules }) {
      const snapshot = await write(given, [...new Set([tip?.id ?? head, head])]);
      if (tree !== given.tree || submodules.size > 0) {
        const whole = await write({ ...given, tree }, [snapshot.commit], submoduleTrailers(submodules));
        await repository.run(["update-ref", LOCAL_ONLY + snapshot.commit, whole.commit]);
      }
      await moveSnapshots(repository, ref, tip?.id ?? null, snapshot.commit);
      return snapshot;
    },
    async keepLocally(given) {
      const snapshot = await write(given, [head]);
      await holdLocally(repository, snapshot.commit);
      return snapshot;
    },
  };
}
