import type { GitHistory } from "chant-host/contracts/history";
import type { Repository } from "chant-host/plugin";
import { tipOf } from "chant-host/plugin-kit/git";

const OPERATIONS = { MERGE_HEAD: "a merge", CHERRY_PICK_HEAD: "a cherry-pick", REVERT_HEAD: "a revert" };

/** Why the index must not be reset now, or null. Resetting it in mid-merge would drop the other side's changes. */
export async function whyIndexIsBusy(repository: Repository): Promise<string | null> {
  for (const [ref, operation] of Object.entries(OPERATIONS)) {
    if (await tipOf(repository, ref)) return `${operation} is under way`;
  }
  return (await repository.run(["ls-files", "--unmerged"])) === "" ? null : "the index has conflicts";
}

/** The index's tree, if it has some file's content that is neither HEAD's nor that of the `other` tree. */
export async function stagedOnly(
  repository: GitHistory,
  head: string,
  other: string,
): Promise<string | null> {
  const tree = (await repository.run(["write-tree"])).trim();
  const [fromHead, fromOther] = await Promise.all([
    repository.diffTrees(head, tree),
    repository.diffTrees(other, tree),
  ]);
  const staged = new Set(fromHead.filter(({ status }) => status !== "D").map(({ path }) => path));
  return fromOther.some(({ path }) => staged.has(path)) ? tree : null;
}
