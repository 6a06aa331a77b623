import { oncePer } from "@chant-host/lib/collections";
import { isWithin, joinPath } from "@chant-host/lib/paths";
import { gitService, isChantError } from "chant-host/plugin";
import type { CheckContext, Member, Repository, TreeEntry, Workspace } from "chant-host/plugin";
import { boxField, secretScannerService } from "../../contract.ts";

const NEVER_ENTERED = new Set(["node_modules", ".git"]);

/** Cargo and others tag a build directory so, and Python a virtual environment. */
const TOOL_MARKERS = new Set(["CACHEDIR.TAG", "pyvenv.cfg"]);

const TOO_LARGE_OR_UNREADABLE = ["file-too-large", "file-unreadable"];

export interface BoxFile {
  readonly member: Member;
  /** From the workspace root. */
  readonly path: string;
  readonly content: Buffer;
}

type Tracked = () => Promise<readonly string[]>;

/** Asks git once for a workspace, and only when a walk meets a directory of some tool's. */
const trackedFiles = oncePer((workspace: Workspace) =>
  oncePer(async (repository: Repository) => {
    const paths = (await repository.run(["ls-files", "-z"], { cwd: workspace.root })).split("\0");
    return paths.filter((path) => !path.split("/").some((name) => NEVER_ENTERED.has(name)));
  }),
);

function belongsToATool(dir: string, entries: readonly TreeEntry[]): boolean {
  return /(^|\/)\.[^/]+$/.test(dir) || entries.some(({ name }) => TOOL_MARKERS.has(name));
}

/** In a tool's directory only what git tracks counts, and at a revision that is everything. */
async function pathsBelow(workspace: Workspace, member: Member, tracked: Tracked): Promise<string[]> {
  const paths: string[] = [];
  const dirs = [member.dir];
  for (const dir of dirs) {
    const entries = workspace.tree.list(dir);
    if (dir !== member.dir && workspace.at === null && belongsToATool(dir, entries)) {
      for (const path of await tracked()) if (isWithin(path, dir)) paths.push(path);
      continue;
    }
    for (const { name, type } of entries) {
      if (NEVER_ENTERED.has(name) || type === "symlink") continue;
      (type === "file" ? paths : dirs).push(joinPath(dir, name));
    }
  }
  return paths.sort();
}

/** Every file below a box that is small enough to scan. One below two boxes is given once, for the inner. */
export async function* boxFiles({ plugin, workspace }: CheckContext, wanted = /^/): AsyncGenerator<BoxFile> {
  const { maxBytes } = await plugin.resolve(secretScannerService);
  const repository = (await plugin.resolve(gitService)).find(workspace.root);
  const tracked: Tracked = async () => (repository ? trackedFiles(workspace)(repository) : []);

  for (const { member } of workspace.values(boxField)) {
    if (!member) continue;
    for (const path of await pathsBelow(workspace, member, tracked)) {
      const owner: Member = workspace.ownerOf(path) ?? member;
      if (!wanted.test(path) || (owner !== member && workspace.value(boxField, owner))) continue;
      const content = await workspace.tree.readBytes(path, { maxBytes }).catch((error: unknown) => {
        if (TOO_LARGE_OR_UNREADABLE.some((code) => isChantError(error, code))) return null;
        throw error;
      });
      if (content) yield { member, path, content };
    }
  }
}
