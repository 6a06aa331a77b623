import { groupBy } from "@chant-host/lib/collections";
import { RAW_DIFF, readChanges } from "@chant-host/lib/git/changes";
import type { Change } from "@chant-host/lib/git/changes";
import { writeCommit } from "@chant-host/lib/git/commits";
import { treeWithout } from "@chant-host/lib/git/scratch-index";
import { screen } from "@chant-host/lib/git/screen";
import { secretScannerService } from "chant-host/contracts/boxes";
import type { SecretScanner } from "chant-host/contracts/boxes";
import { gitService } from "chant-host/plugin";
import type { Plugin, Repository } from "chant-host/plugin";
import type { LeftOut, RefState } from "../../contract.ts";
import { chainFrom } from "../snapshots/format.ts";
import type { Link } from "../snapshots/format.ts";
import { holdLocally, moveSnapshots } from "../snapshots/store.ts";
import type { Unsent } from "./state.ts";

/** The files that each snapshot has and its head, which is its last parent, lacks. */
function additionsOf(repository: Repository, chain: readonly Link[]): Promise<Change[]> {
  const input = chain.map(({ commit }) => `${[commit.id, ...commit.parents.slice(-1)].join(" ")}\n`).join("");
  return readChanges(repository, ["diff-tree", "--stdin", "--root", "-r", "--diff-filter=A", ...RAW_DIFF], {
    input,
  });
}

/** Writes the chain again without these files, and gives its new tip. Snapshots before the first of them keep their ids. */
async function rewrite(
  repository: Repository,
  chain: readonly Link[],
  unwanted: Iterable<Change>,
): Promise<string> {
  const byCommit = groupBy(unwanted, ({ commit }) => commit);
  const rewritten = new Map<string, string>();
  let tip = "";
  for (const { commit } of chain.toReversed()) {
    const tree = await treeWithout(repository, commit.tree, byCommit.get(commit.id) ?? []);
    const parents = commit.parents.map((parent) => rewritten.get(parent) ?? parent);
    const isSame = tree === commit.tree && rewritten.size === 0;
    tip = isSame ? commit.id : (await writeCommit(repository, { ...commit, tree, parents })).id;
    if (!isSame) rewritten.set(commit.id, tip);
  }
  return tip;
}

/**
 * Takes secrets out of the snapshots that the remote has yet to get, and gives the commit to push. `wip save` leaves
 * them out itself, but a snapshot may be older than a secret pattern, or be another program's. The originals stay here.
 */
export async function scrub(
  plugin: Plugin,
  { ref, commit }: RefState,
  unsent: Unsent,
): Promise<{ commit: string; leftOut: LeftOut[] }> {
  const repository = (await plugin.resolve(gitService)).open();
  const chain = await chainFrom(repository, commit, (id) => unsent.has(id));
  const scanner = (): Promise<SecretScanner> => plugin.resolve(secretScannerService);
  const found = await screen(repository, scanner, await additionsOf(repository, chain));
  if (found.size === 0) return { commit, leftOut: [] };

  const tip = await rewrite(repository, chain, found.keys());
  await holdLocally(repository, commit);
  await moveSnapshots(repository, ref, commit, tip);
  const byPath = new Map([...found].map(([{ path }, reason]) => [path, { path, reason }]));
  return { commit: tip, leftOut: [...byPath.values()] };
}
