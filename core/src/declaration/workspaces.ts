import { resolve } from "node:path";
import type { Git, Workspace, WorkspacePlace, WorkspaceQuery, Workspaces } from "chant-host/plugin";
import type { RunContext } from "../runtime/context.ts";
import { WorkingTree } from "../tree/working-tree.ts";
import type { DeclarationLoader } from "./load.ts";
import { declarationMissing, locateDeclaration, parseDeclaration } from "./locate.ts";

export function createWorkspaces(
  { cwd, startDir }: RunContext,
  git: Git,
  loader: DeclarationLoader,
): Workspaces {
  const dirOf = (query: WorkspaceQuery): string =>
    query.dir === undefined ? startDir : resolve(cwd, query.dir);

  async function locate(query: WorkspaceQuery = {}): Promise<WorkspacePlace | null> {
    const dir = dirOf(query);
    if (query.at == null) return locateDeclaration(dir);
    return locateDeclaration(dir, await git.open(dir).tree(query.at));
  }

  async function find(query: WorkspaceQuery = {}): Promise<Workspace | null> {
    const place = await locate(query);
    return place && loader.load(place);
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
    parse: (place) => parseDeclaration(place),
    load: (place, text) => loader.load(place, text),
    treeAt: (dir) => new WorkingTree(resolve(cwd, dir)),
  };
}
