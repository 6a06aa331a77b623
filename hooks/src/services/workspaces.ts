import type { JsonDocument } from "../model/json.ts";
import type { Tree } from "../model/tree.ts";
import type { Workspace } from "../model/workspace.ts";
import { defineService } from "../tokens.ts";
import type { ServiceToken } from "../tokens.ts";

export interface WorkspaceQuery {
  /** Where the search upwards starts. The default is the command's `searchFrom` argument, else `cwd`. */
  readonly dir?: string;
  /** A revision to read in place of the working tree. */
  readonly at?: string | null;
}

/** Where a declaration was found. It may yet prove unreadable. */
export interface WorkspacePlace {
  readonly tree: Tree;
  readonly repositoryTree: Tree;
  readonly repositoryRoot: string | null;
  readonly displayRoot: string;
  readonly file: string;
}

export interface Workspaces {
  /** The nearest declaration, up to the git root. Fails with `declaration-missing` or the read's error. */
  read(query?: WorkspaceQuery): Promise<Workspace>;
  /** As `read`, but null when there is no declaration. An unreadable one still fails. */
  find(query?: WorkspaceQuery): Promise<Workspace | null>;
  /** Looks for the declaration without reading it. */
  locate(query?: WorkspaceQuery): Promise<WorkspacePlace | null>;
  /** The declaration's JSON alone, which no plugin has judged. */
  parse(place: WorkspacePlace): Promise<JsonDocument>;
  /** Reads the declaration at a place. With `text`, judges that text as if the file held it. */
  load(place: WorkspacePlace, text?: string): Promise<Workspace>;
  /** The working tree below any directory, for work that needs no declaration. */
  treeAt(dir: string): Tree;
}

export const workspacesService: ServiceToken<Workspaces> = defineService("host.workspaces");
