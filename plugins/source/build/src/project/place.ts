import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { membersService } from "chant-host/contracts/members";
import { DECLARATION_FILES } from "chant-host/plugin";
import type { Plugin, Tree } from "chant-host/plugin";
import { leftOutOfRoot, pathFrom, workspaceAround } from "chant-host/plugin-kit";

export const CONFIG_FILES = ["chant.config.ts", "chant.config.json"];

/** Where a project's sources are. */
export interface Place {
  /** The widest directory that belongs with the project. */
  readonly tree: Tree;
  readonly dir: string;
  /** The members and examples below it. */
  readonly exclude: readonly string[];
  /** The absolute path from which paths are shown. */
  readonly shownFrom: string;
  /** The one in which sources run. */
  readonly cwd: string;
}

function nearestHolding(directory: string, files: readonly string[]): string | undefined {
  if (files.some((file) => existsSync(join(directory, file)))) return directory;
  return dirname(directory) === directory ? undefined : nearestHolding(dirname(directory), files);
}

/** The repository, else the workspace, else the package or project. */
async function widestRoot(plugin: Plugin, directory: string): Promise<string> {
  return (
    plugin.git.find(directory)?.root ??
    nearestHolding(directory, DECLARATION_FILES) ??
    nearestHolding(directory, [...CONFIG_FILES, "package.json"]) ??
    directory
  );
}

/** A member builds the same from anywhere. An example inside it is a project of its own. */
async function memberRoot(plugin: Plugin, directory: string): Promise<string | undefined> {
  const workspace = await workspaceAround(plugin, directory);
  const member = workspace?.ownerOf(pathFrom(workspace.root, directory));
  if (!workspace || member?.kind !== "chant") return undefined;
  const root = join(workspace.root, member.dir);
  return nearestHolding(directory, CONFIG_FILES)?.startsWith(`${root}/`) ? undefined : root;
}

/** The place of an absolute directory, without those absolute paths. */
export async function placeAt(
  plugin: Plugin,
  directory: string,
  exclude: readonly string[] = [],
): Promise<Place> {
  const root = await widestRoot(plugin, directory);
  return {
    tree: plugin.workspaces.treeAt(root),
    dir: pathFrom(root, directory),
    exclude: exclude.map((path) => pathFrom(root, path)),
    shownFrom: plugin.cwd,
    cwd: plugin.cwd,
  };
}

/** The place of a directory, without the members and examples of the workspace around it. */
export async function projectPlace(
  plugin: Plugin,
  directory: string,
  rootOnly: boolean | undefined,
): Promise<Place> {
  await plugin.writer.refuseNested(directory);
  const others = await leftOutOfRoot(plugin, { verb: "build", directory, rootOnly, members: membersService });
  const cwd = (await memberRoot(plugin, directory)) ?? plugin.cwd;
  return { ...(await placeAt(plugin, directory, others)), cwd };
}
