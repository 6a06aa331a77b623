import { join } from "node:path";
import type { Plugin } from "chant-host/plugin";
import { workspaceAround } from "chant-host/plugin-kit";
import { handWrittenPoint } from "../../contract.ts";

/** The absolute paths of the files that the workspace around a directory declares to be written by hand. */
export async function handWrittenPaths(plugin: Plugin, directory: string): Promise<string[]> {
  const workspace = await workspaceAround(plugin, directory);
  if (!workspace) return [];
  const sources = plugin.contributions(handWrittenPoint, { workspace }).filter(({ applies }) => applies);
  const listers = await Promise.all(sources.map((source) => source.load()));
  return listers.flatMap((list) => list(workspace)).map((path) => join(workspace.root, path));
}
