import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathFrom } from "@chant-host/lib/paths";
import { leftOutOfRoot } from "@chant-host/lib/root-scope";
import { membersService } from "chant-host/contracts/members";
import {
  ChantError,
  DECLARATION_FILES,
  gitService,
  isChantError,
  workspacesService,
} from "chant-host/plugin";
import type { Location, Plugin, Tree, Workspace } from "chant-host/plugin";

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
}

function nearestHolding(directory: string, files: readonly string[]): string | undefined {
  if (files.some((file) => existsSync(join(directory, file)))) return directory;
  return dirname(directory) === directory ? undefined : nearestHolding(dirname(directory), files);
}

/** The repository, else the workspace, else the package or project. */
async function widestRoot(plugin: Plugin, directory: string): Promise<string> {
  return (
    (await plugin.resolve(gitService)).find(directory)?.root ??
    nearestHolding(directory, DECLARATION_FILES) ??
    nearestHolding(directory, [...CONFIG_FILES, "package.json"]) ??
    directory
  );
}

/** The place of an absolute directory, without those absolute paths. */
export async function placeAt(
  plugin: Plugin,
  directory: string,
  exclude: readonly string[] = [],
): Promise<Place> {
  const root = await widestRoot(plugin, directory);
  return {
    tree: (await plugin.resolve(workspacesService)).treeAt(root),
    dir: pathFrom(root, directory),
    exclude: exclude.map((path) => pathFrom(root, path)),
    shownFrom: plugin.cwd,
  };
}

export function directoryFor(plugin: Plugin, path = "."): string {
  const directory = resolve(plugin.cwd, path);
  if (existsSync(directory) && statSync(directory).isDirectory()) return realpathSync(directory);
  throw new ChantError("source-missing", `there is no directory ${path}`, {
    remedy: "Name the directory that holds the sources.",
  });
}

/** The place of a directory, without the members and examples of the workspace around it. */
export async function projectPlace(
  plugin: Plugin,
  directory: string,
  rootOnly: boolean | undefined,
): Promise<Place> {
  const groupMatches = async (workspace: Workspace): Promise<string[]> => {
    const groups = await (await plugin.optional(membersService))?.groups(workspace);
    return groups?.flatMap(({ matches }) => matches) ?? [];
  };
  return placeAt(
    plugin,
    directory,
    await leftOutOfRoot(plugin, { verb: "build", directory, rootOnly, groupMatches }),
  );
}

export function shownPath({ tree, shownFrom }: Place, file: string): string {
  return pathFrom(shownFrom, resolve(tree.root, file));
}

export function shownLocation(place: Place, location: Location): Location {
  return { ...location, file: shownPath(place, location.file) };
}

/** Fold locates its errors from the tree's root, and the user may stand elsewhere. */
export async function relocating<Result>(place: Place, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    if (!isChantError(error) || !error.location) throw error;
    const { code, message, remedy, document, details } = error;
    const location = shownLocation(place, error.location);
    throw new ChantError(code, message, {
      remedy: remedy ?? undefined,
      location,
      document,
      details,
      cause: error,
    });
  }
}
