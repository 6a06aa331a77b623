import type { GitHistory } from "chant-host/contracts/history";
import type { Screen } from "chant-host/contracts/secrets";
import { emptyTree, treeWithout, writeCommit } from "chant-host/plugin-kit/git";
import type { LeftOut, RefState } from "../../contract.ts";
import { chainFrom, messageOf, sessionIn } from "../snapshots/format.ts";
import type { Link } from "../snapshots/format.ts";
import { carryLocalPart, moveSnapshots } from "../snapshots/store.ts";
import type { Outgoing } from "./outgoing.ts";

/** Writes a snapshot again on other parents, without what must stay here. */
async function rewrite(
  screen: Screen,
  repository: GitHistory,
  { commit, snapshot }: Link,
  parents: readonly string[],
): Promise<{ id: string; leftOut: LeftOut[] }> {
  // A snapshot's head is its last parent.
  const changes = await repository.diffTrees(parents.at(-1) ?? (await emptyTree(repository)), commit.tree);
  const withheld = await screen.changes(repository, changes);
  const tree = await treeWithout(repository, commit.tree, [...withheld.keys()]);

  const inMessage = await screen.scan("message.md", Buffer.from(commit.message));
  const message =
    inMessage.length > 0
      ? messageOf({ ...snapshot, label: null, by: null }, sessionIn(commit))
      : commit.message;
  const { id } = await writeCommit(repository, { ...commit, tree, parents, message });
  await carryLocalPart(repository, commit.id, id);
  return { id, leftOut: [...withheld].map(([{ path }, reason]) => ({ path, reason })) };
}

/**
 * Takes secrets out of the snapshots that the remote has yet to get, and gives the commit to push. `wip save` leaves
 * them out itself, but a snapshot may be older than a pattern, be another program's, or stand on a commit that has one.
 */
export async function scrub(
  screen: Screen,
  repository: GitHistory,
  { ref, commit }: Pick<RefState, "ref" | "commit">,
  outgoing: Outgoing,
): Promise<{ commit: string; leftOut: LeftOut[] }> {
  const chain = await chainFrom(repository, commit, (id) => outgoing.carriesSecret(id));
  const rewritten = new Map<string, string>();
  const leftOut: LeftOut[] = [];
  for (const link of chain.toReversed()) {
    const parents = link.commit.parents.flatMap(
      (parent) => rewritten.get(parent) ?? outgoing.nearestClean(parent) ?? [],
    );
    const result = await rewrite(screen, repository, link, [...new Set(parents)]);
    rewritten.set(link.commit.id, result.id);
    leftOut.push(...result.leftOut);
  }

  const tip = rewritten.get(commit);
  if (!tip) return { commit, leftOut: [] };
  await moveSnapshots(repository, ref, commit, tip);
  // The snapshots' own ids are gone, so only other commits are named.
  leftOut.push(...outgoing.withheldFrom(commit, (id) => !rewritten.has(id)));
  return { commit: tip, leftOut: [...new Map(leftOut.map((file) => [file.path, file])).values()] };
}
