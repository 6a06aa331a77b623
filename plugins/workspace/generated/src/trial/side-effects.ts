import { dirname } from "node:path";
import type { Plugin, Workspace } from "chant-host/plugin";
import { groupBy, leadsOutside, pathFrom } from "chant-host/plugin-kit";

/** Those of these absolute paths that `git status` would show. */
export async function visibleToGit(
  plugin: Plugin,
  workspace: Workspace,
  files: readonly string[],
): Promise<string[]> {
  const { git } = plugin;
  const inCheckout = files.filter((file) => {
    const path = pathFrom(workspace.repositoryTree.root, file);
    return !leadsOutside(path) && !path.split("/").includes(".git");
  });

  const visible: string[] = [];
  // Each submodule answers for its own files.
  for (const [repository, own] of groupBy(inCheckout, (file) => git.find(dirname(file)))) {
    if (!repository) continue;
    const input = own.map((file) => `${file}\0`).join("");
    const { stdout } = await repository.attempt(["check-ignore", "-z", "--stdin"], { input });
    const ignored = new Set(stdout.toString().split("\0"));
    for (const file of own) if (!ignored.has(file)) visible.push(file);
  }
  return visible.sort();
}
