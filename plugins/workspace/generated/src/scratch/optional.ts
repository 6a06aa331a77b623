import { join, resolve } from "node:path";
import type { Git, Workspace } from "chant-host/plugin";
import { realPathOf, selfAndAncestors } from "chant-host/plugin-kit";
import { ignoredTrees } from "chant-host/plugin-kit/git";
import { generatedTargets } from "../targets.ts";
import type { CopyPlan } from "./copy.ts";

/** If git fails, nothing is known to be ignored, and all is copied. */
async function ignoredIn(git: Git, dir: string): Promise<string[]> {
  const paths = await ignoredTrees(git.open(dir)).catch(() => []);
  return paths.map((path) => resolve(dir, path));
}

/** What git ignores is optional. Without git, all at the top of the root or a member is. Declared files never are. */
export function optionalPaths(git: Git, workspace: Workspace): CopyPlan["optionalBelow"] {
  const real = (path: string): string => realPathOf(join(workspace.root, path));
  const declared = generatedTargets(workspace).flatMap(({ member, path, file }) =>
    [member.dir, path, ...(file.sources ?? [])].map(real),
  );
  const needed = new Set(declared.flatMap((path) => [...selfAndAncestors(path)]));
  const tops = new Set(
    workspace.repositoryRoot ? [] : [".", ...workspace.members.map(({ dir }) => dir)].map(real),
  );

  return async (dir, names) => {
    const withoutGit = tops.has(dir) ? names.map((name) => join(dir, name)) : [];
    const optional = names.includes(".git") ? await ignoredIn(git, dir) : withoutGit;
    return optional.filter((path) => !needed.has(path));
  };
}
