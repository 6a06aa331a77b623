import { statSync } from "node:fs";
import { join } from "node:path";
import { isChantError } from "chant-host/plugin";
import type { CheckContext, Member, Plugin, Repository, TreeEntry, Workspace } from "chant-host/plugin";
import { bytesOnDisk, joinPath, oncePer } from "chant-host/plugin-kit";
import type { Bytes } from "chant-host/plugin-kit";
import { boxField } from "../../contract.ts";

const NEVER_ENTERED = new Set(["node_modules", ".git"]);

/** Cargo and others tag a build directory so, and Python a virtual environment. */
const TOOL_MARKERS = new Set(["CACHEDIR.TAG", "pyvenv.cfg"]);

export interface BoxFile {
  readonly member: Member;
  /** From the workspace root. */
  readonly path: string;
  readonly content: Bytes;
}

/** The files below a directory that git tracks. */
type Tracked = (dir: string) => Promise<readonly string[]>;

/** Asks git once for a workspace, and only when a walk meets a directory of some tool's. */
const trackedFiles = oncePer(async (workspace: Workspace, repository: Repository) => {
  const paths = (await repository.run(["ls-files", "-z"], { cwd: workspace.root })).split("\0");
  const byDirectory = new Map<string, string[]>();
  for (const path of paths.filter((file) => !file.split("/").some((name) => NEVER_ENTERED.has(name)))) {
    for (let end = path.indexOf("/"); end > 0; end = path.indexOf("/", end + 1)) {
      const below = byDirectory.get(path.slice(0, end)) ?? [];
      byDirectory.set(path.slice(0, end), below);
      below.push(path);
    }
  }
  return byDirectory;
});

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
      for (const path of await tracked(dir)) paths.push(path);
      continue;
    }
    for (const { name, type } of entries) {
      if (NEVER_ENTERED.has(name) || type === "symlink") continue;
      (type === "file" ? paths : dirs).push(joinPath(dir, name));
    }
  }
  return paths.sort();
}

/** One walk serves every check. A file below two boxes is given once, for the inner. */
const boxPaths = oncePer(async (workspace: Workspace, plugin: Plugin) => {
  const repository = plugin.git.find(workspace.root);
  const tracked: Tracked = async (dir) => {
    const byDirectory = repository && (await trackedFiles(workspace, repository));
    return byDirectory?.get(dir) ?? [];
  };
  const found: Omit<BoxFile, "content">[] = [];
  for (const { member } of workspace.values(boxField)) {
    if (!member) continue;
    for (const path of await pathsBelow(workspace, member, tracked)) {
      const owner: Member = member.dir === "." ? (workspace.ownerOf(path) ?? member) : member;
      if (owner === member || !workspace.value(boxField, owner)) found.push({ member, path });
    }
  }
  return found;
});

/** Null for a file that has gone, or that the user may not read and so can't send either. */
async function contentOf({ tree, root, at }: Workspace, path: string): Promise<Bytes | null> {
  try {
    return await tree.readBytes(path, at === null ? {} : { maxBytes: Infinity });
  } catch (error) {
    if (isChantError(error, "file-unreadable")) return null;
    if (!isChantError(error, "file-too-large")) throw error;
    const file = join(root, path);
    return bytesOnDisk(file, statSync(file).size);
  }
}

/** Every file below a box, whatever its size. */
export async function* boxFiles({ plugin, workspace }: CheckContext, wanted = /^/): AsyncGenerator<BoxFile> {
  for (const { member, path } of await boxPaths(workspace, plugin)) {
    const content = wanted.test(path) ? await contentOf(workspace, path) : null;
    if (content) yield { member, path, content };
  }
}
