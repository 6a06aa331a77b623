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

/** What one snapshot must go without. */
interface Omissions {
  readonly files: readonly Change[];
  /** The parent to take in place of its head, if that must not go either. Null for none. */
  readonly head?: string | null;
}

/** The files that each commit adds. A line may also name the parent to compare it with. */
async function additionsOf(repository: Repository, lines: readonly string[]): Promise<Change[]> {
  if (lines.length === 0) return [];
  const args = ["diff-tree", "--stdin", "--root", "-r", "--diff-filter=A", ...RAW_DIFF];
  return readChanges(repository, args, { input: `${lines.join("\n")}\n` });
}

/** The unsent commits that no branch has any more, as after `git reset`. They would go as snapshots' parents. */
async function abandonedCommits(
  repository: Repository,
  chain: readonly Link[],
  unsent: Unsent,
): Promise<Set<string>> {
  const heads = chain.map(({ snapshot }) => snapshot.head).filter((head) => unsent.has(head));
  if (heads.length === 0) return new Set();
  const listed = await repository.run(["rev-list", "--stdin", "--not", "--branches"], {
    input: `${heads.join("\n")}\n`,
  });
  return new Set(listed.split("\n").filter((commit) => commit !== "" && unsent.has(commit)));
}

function nearestKept(commit: string, abandoned: ReadonlySet<string>, unsent: Unsent): string | null {
  let current: string | undefined = commit;
  while (current !== undefined && abandoned.has(current)) current = unsent.get(current)?.[0];
  return current ?? null;
}

/** Writes the chain again, and gives its new tip. Snapshots before the first that changes keep their ids. */
async function rewrite(
  repository: Repository,
  chain: readonly Link[],
  omissionsOf: (link: Link) => Omissions,
): Promise<string> {
  const rewritten = new Map<string, string>();
  let tip = "";
  for (const link of chain.toReversed()) {
    const { commit, snapshot } = link;
    const { files, head = snapshot.head } = omissionsOf(link);
    const tree = await treeWithout(repository, commit.tree, files);
    const parents = commit.parents.flatMap((parent) =>
      parent === snapshot.head ? (head ?? []) : (rewritten.get(parent) ?? parent),
    );
    const isSame = tree === commit.tree && head === snapshot.head && rewritten.size === 0;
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
  const abandoned = await abandonedCommits(repository, chain, unsent);
  // A snapshot's head is its last parent.
  const snapshots = chain.map(({ commit: { id, parents } }) => [id, ...parents.slice(-1)].join(" "));
  const found = await screen(
    repository,
    scanner,
    await additionsOf(repository, [...snapshots, ...abandoned]),
  );
  if (found.size === 0) return { commit, leftOut: [] };

  const byCommit = groupBy(found.keys(), (change) => change.commit);
  const undone = [...abandoned].flatMap((id) => byCommit.get(id) ?? []);
  const tip = await rewrite(repository, chain, ({ snapshot: { commit: id, head } }) => {
    const files = byCommit.get(id) ?? [];
    if (undone.length === 0 || !abandoned.has(head)) return { files };
    return { files: [...files, ...undone], head: nearestKept(head, abandoned, unsent) };
  });
  await holdLocally(repository, commit);
  await moveSnapshots(repository, ref, commit, tip);
  const byPath = new Map([...found].map(([{ path }, reason]) => [path, { path, reason }]));
  return { commit: tip, leftOut: [...byPath.values()] };
}
