import type { GitHistory } from "chant-host/contracts/history";
import { groupBy } from "chant-host/plugin-kit";
import { defaultRemote, readCommit } from "chant-host/plugin-kit/git";
import type { Change } from "chant-host/plugin-kit/git";
import type { ScreenedCommit, Withheld } from "../../contract.ts";
import { reasonFor } from "../scanner.ts";
import type { Scanner } from "../scanner.ts";
import { judgeChanges } from "./changes.ts";
import type { ChangeSet } from "./changes.ts";

interface Unpushed {
  readonly id: string;
  readonly parents: readonly string[];
}

interface Range {
  readonly tips: readonly string[];
  readonly known: readonly string[];
  readonly remotes: readonly string[] | undefined;
}

async function listUnpushed(repository: GitHistory, { tips, known, remotes }: Range): Promise<Unpushed[]> {
  const names = remotes ?? [await defaultRemote(repository)].filter((name) => name !== null);
  const pushed = names.length === 0 ? [] : ["--not", ...names.map((name) => `--remotes=${name}/*`)];
  const revisions = [...tips, ...known.map((commit) => `^${commit}`)];
  const graph = await repository.walk(revisions, { flags: ["--topo-order", ...pushed] });
  return [...graph].map(([id, parents]) => ({ id, parents }));
}

/** A merge answers only for the files in which it differs from every parent. */
function changeSetOf({ parents }: Unpushed, all: readonly Change[]): ChangeSet<Change> {
  const byPath = groupBy(all, ({ rawPath }) => rawPath.toString("latin1"));
  const differing = [...byPath.values()].filter(({ length }) => length >= parents.length);
  return { judged: differing.flatMap((changes) => changes.slice(0, 1)), all };
}

async function withheldMessage(scanner: Scanner, message: string): Promise<Withheld[]> {
  const sightings = await scanner.scan("message.md", Buffer.from(message));
  return sightings.slice(0, 1).map((sighting) => ({ path: "the message", reason: reasonFor(sighting) }));
}

/** Every commit is judged, since a secret that a later one deletes still goes with the history. */
export async function screenCommits(
  scanner: Scanner,
  repository: GitHistory,
  range: Range,
): Promise<Map<string, ScreenedCommit>> {
  const commits = range.tips.length === 0 ? [] : await listUnpushed(repository, range);
  if (commits.length === 0) return new Map();

  const [byCommit, contents] = await Promise.all([
    repository.changesByCommit(
      commits.map(({ id }) => id),
      { merges: "separate" },
    ),
    Promise.all(commits.map(({ id }) => readCommit(repository, id))),
  ]);
  const sets = commits.map((commit) => changeSetOf(commit, byCommit.get(commit.id) ?? []));
  const verdicts = await judgeChanges(scanner, repository, sets);

  const screened = new Map<string, ScreenedCommit>();
  for (const [index, { id, parents }] of commits.entries()) {
    const { withheld = [], lfsObjects = [] } = verdicts[index] ?? {};
    const files = [...withheld].map(([{ path }, reason]) => ({ path, reason }));
    const message = await withheldMessage(scanner, contents[index]?.message ?? "");
    screened.set(id, { parents, withheld: [...files, ...message], lfsObjects });
  }
  return screened;
}
