import { resolve } from "node:path";
import type { Workspace, WorkspacePlace, WorkspaceQuery, Workspaces } from "chant-host/plugin";
import type { Runtime } from "../runtime/runtime.ts";
import { WorkingTree } from "../tree/working-tree.ts";
import { loadWorkspace } from "./load.ts";
import { declarationMissing, locateDeclaration } from "./locate.ts";

export function createWorkspaces(runtime: Runtime): Workspaces {
  const { cwd, startDir } = runtime.setting;
  const dirOf = (query: WorkspaceQuery): string =>
    query.dir === undefined ? startDir : resolve(cwd, query.dir);

  async function locate(query: WorkspaceQuery = {}): Promise<WorkspacePlace | null> {
    const dir = dirOf(query);
    if (query.at == null) return locateDeclaration(dir);
    const git = await runtime.git();
    return locateDeclaration(dir, await git.open(dir).tree(query.at));
  }

  async function find(query: WorkspaceQuery = {}): Promise<Workspace | null> {
    const place = await locate(query);
    return place && loadWorkspace(runtime, place);
  }

  async function read(query: WorkspaceQuery = {}): Promise<Workspace> {
    const workspace = await find(query);
    if (!workspace) throw declarationMissing(dirOf(query));
    return workspace;
  }

  return {
    locate,
    find,
    read,
    load: (place, text) => loadWorkspace(runtime, place, text),
    treeAt: (dir) => new WorkingTree(resolve(cwd, dir)),
  };
}
