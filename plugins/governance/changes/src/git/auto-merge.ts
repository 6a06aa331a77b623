import type { Repository } from "chant-host/plugin";
import { toolIdent, writeCommit } from "chant-host/plugin-kit/git";

const MERGE = ["merge-tree", "--write-tree", "--no-messages", "--allow-unrelated-histories"];
const HAS_CONFLICTS = 1;

/** A commit, on no branch, of what git makes of these by itself. A conflict stays in it as git marks it. */
export async function autoMerge(
  repository: Repository,
  merger: Repository,
  commits: readonly string[],
): Promise<string> {
  const [first = "", ...others] = commits;
  const ident = toolIdent();
  let merged = first;
  for (const other of others) {
    const args = [...MERGE, merged, other];
    const { exitCode, stdout } = await merger.attempt(args);
    // Running it again turns any other status into the usual error.
    const output = exitCode <= HAS_CONFLICTS ? stdout.toString() : await merger.run(args);
    const [tree = ""] = output.split("\n", 1);
    const content = { tree, parents: [merged, other], author: ident, committer: ident, message: "Merge\n" };
    merged = (await writeCommit(repository, content)).id;
  }
  return merged;
}
