import type { GitHistory } from "chant-host/contracts/history";
import type { Member, Workspace } from "chant-host/plugin";
import { joinPath, pathFrom } from "chant-host/plugin-kit";
import type { Change } from "chant-host/plugin-kit/git";
import type { MovedMember } from "../contract.ts";

/** The renames of the change that took a directory away, committed or not. */
async function renamesOf(history: GitHistory, dir: string): Promise<Change[]> {
  if (!(await history.readObject("HEAD"))) return [];
  if (await history.readObject(`HEAD:${dir}`)) return history.diffWorkingTree("HEAD", { renames: true });
  const [last] = await history.log(["%H", "%P"], ["-1", "HEAD"], { paths: [dir] });
  const [commit, parents = ""] = last?.fields ?? [];
  const [parent] = parents.split(" ");
  return commit && parent ? history.diffTrees(parent, commit, { renames: true }) : [];
}

/** The members whose directories are gone, and that git saw move to one of the projects found. */
export async function findMoves(
  history: GitHistory,
  workspace: Workspace,
  found: readonly string[],
): Promise<MovedMember[]> {
  if (found.length === 0) return [];
  const prefix = pathFrom(history.root, workspace.root);
  const free = new Set(found);
  const moves: MovedMember[] = [];
  const isGone = ({ dir }: Member): boolean => workspace.tree.list(dir).length === 0;
  for (const { name, dir } of workspace.members.filter(isGone)) {
    const from = joinPath(prefix, dir);
    const moved = (await renamesOf(history, from)).flatMap(({ path, parents: [before] }) =>
      before?.path.startsWith(`${from}/`) && path.endsWith(before.path.slice(from.length))
        ? [path.slice(0, from.length - before.path.length)]
        : [],
    );
    const to = [...free].find((candidate) => moved.includes(joinPath(prefix, candidate)));
    if (to !== undefined && free.delete(to)) moves.push({ name, from: dir, to });
  }
  return moves;
}
