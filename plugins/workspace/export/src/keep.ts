import type { CommandCall, Member, Workspace } from "chant-host/plugin";
import { count, joinPath } from "chant-host/plugin-kit";
import { asFields, keepTree, withScratchIndex } from "chant-host/plugin-kit/git";
import { unfilteredIds } from "./unfiltered.ts";

/** Stores files of the target in git, before an export replaces them. */
export async function keepEarlier(
  { plugin, terminal }: CommandCall<object>,
  workspace: Workspace,
  target: Member,
  paths: readonly string[],
): Promise<void> {
  if (paths.length === 0) return;
  const repository = plugin.git.open(workspace.root);
  const dir = joinPath(workspace.displayRoot, target.dir);
  const files = paths.map((path) => joinPath(dir, path));
  const unfiltered = await unfilteredIds(repository, dir, files, ["-w"]);
  const tree = await withScratchIndex(repository, async (index) => {
    await index.add(files.map((path) => Buffer.from(path)));
    const entries = [...unfiltered].map(([path, id]) => Buffer.from(`100644 ${id}\t${path}`));
    await index.run(["update-index", "-z", "--index-info"], asFields(entries));
    return index.writeTree();
  });
  const ref = `refs/chant/exported/${target.name}`;
  await keepTree(repository, ref, tree, `Files that an export to ${target.name} replaced`);
  terminal.note(`The uncommitted earlier version of ${count(paths.length, "file")} is kept at ${ref}.`);
}
