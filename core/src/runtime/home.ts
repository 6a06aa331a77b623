import { locateDeclaration } from "../declaration/locate.ts";
import { findGitRoot } from "../git/root.ts";
import type { PluginHome } from "../plugins/outside.ts";
import { WorkingTree } from "../tree/working-tree.ts";

/** The host config lives at the workspace root. With no declaration, that is the git root, else the directory. */
export function homeOf(dir: string): PluginHome {
  const place = locateDeclaration(dir);
  return { place, tree: place?.tree ?? new WorkingTree(findGitRoot(dir) ?? dir) };
}
