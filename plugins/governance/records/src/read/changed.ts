import { join } from "node:path";
import type { GitHistory } from "chant-host/contracts/history";
import { pathFrom } from "chant-host/plugin-kit";
import type { RecordSet } from "../../contract.ts";

/** The paths in a kind's directory that are new or modified since a revision. */
export async function changedSince(
  repository: GitHistory,
  { kind, tree }: RecordSet,
  revision: string,
): Promise<Set<string>> {
  const listFiles = async (...flags: string[]): Promise<string[]> => {
    const args = ["ls-files", ...flags, "-z", "--", `:(literal)${kind.dir}`];
    return (await repository.run(args, { cwd: tree.root })).split("\0");
  };
  const isUnborn = revision === "HEAD" && (await repository.readObject(revision)) === null;
  if (isUnborn) return new Set(await listFiles("--cached", "--others"));

  const since = await repository.resolve(revision);
  const options = { paths: [pathFrom(repository.root, join(tree.root, kind.dir))] };
  const [changes, untracked] = await Promise.all(
    tree.commit === null
      ? [repository.diffWorkingTree(since, options), listFiles("--others")]
      : [repository.diffTrees(since, tree.commit, options), []],
  );
  const changed = changes.map(({ path }) => pathFrom(tree.root, join(repository.root, path)));
  return new Set([...changed, ...untracked]);
}
