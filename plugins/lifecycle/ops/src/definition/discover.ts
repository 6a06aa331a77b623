import { nodeOf } from "chant-host/contracts/fold";
import type { ModuleData, Props } from "chant-host/contracts/fold";
import { isChantError, isJsonObject } from "chant-host/plugin";
import type { ChantError, Member, Plugin, Tree } from "chant-host/plugin";
import { isWithin, joinPath, pathFrom } from "chant-host/plugin-kit";
import type { Reader } from "../services.ts";
import { foundOp } from "./found-op.ts";
import type { FoundOp } from "./found-op.ts";
import { OP_TYPE } from "./types.ts";

const NEVER_ENTERED = /(^|\/)(\.[^/]+|node_modules|dist)\//;

interface OpFile {
  /** From the directory the command runs in. */
  readonly path: string;
  /** The member below that directory that it belongs to, if any. */
  readonly member: Member | null;
}

export interface Discovery {
  readonly ops: readonly FoundOp[];
  /** One broken file does not keep the other Ops from running. */
  readonly failures: readonly ChantError[];
  /** The files of members further down, which are not read. */
  readonly inMembers: readonly OpFile[];
}

/** Git knows the files without walking ignored trees. A member's Ops belong to it, not to a directory above it. */
async function opFiles(plugin: Plugin): Promise<OpFile[]> {
  const repository = plugin.git.open();
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", "*.op.ts"];
  const listed = (await repository.run(args, { cwd: plugin.cwd })).split("\0").filter(Boolean);

  const workspace = await plugin.workspaces.find();
  const here = workspace ? pathFrom(workspace.root, plugin.cwd) : ".";
  const memberBelow = (path: string): Member | null => {
    const owner = workspace?.ownerOf(joinPath(here, path));
    return owner && !isWithin(here, owner.dir) ? owner : null;
  };
  const paths = [...new Set(listed)].filter((path) => !NEVER_ENTERED.test(path)).sort();
  return paths.map((path) => ({ path, member: memberBelow(path) }));
}

/** `ConvergeOp` gives its Op under the key `op`. */
function propsOf(value: unknown): Props | undefined {
  const node = nodeOf(value) ?? (isJsonObject(value) ? nodeOf(value.op) : undefined);
  return node?.kind === "resource" && node.type === OP_TYPE ? node.props : undefined;
}

/** The file's path is from the git root, where the tree starts. */
async function readOpFile(
  { plugin, fold }: Reader,
  tree: Tree,
  file: string,
): Promise<FoundOp[] | ChantError> {
  try {
    return opsIn(plugin, file, await fold.readModule(tree, file));
  } catch (error) {
    if (isChantError(error)) return error;
    throw error;
  }
}

function opsIn(plugin: Plugin, file: string, module: ModuleData): FoundOp[] {
  const found = new Map<Props, FoundOp>();
  for (const [exportName, value] of Object.entries(module.exports)) {
    const props = propsOf(value);
    if (props) found.set(props, foundOp(plugin, file, module, exportName, props));
  }
  return [...found.values()];
}

async function readOpFiles(
  reader: Reader,
  tree: Tree,
  files: readonly string[],
): Promise<Omit<Discovery, "inMembers">> {
  const ops: FoundOp[] = [];
  const failures: ChantError[] = [];
  for (const file of files.filter((path) => tree.typeOf(path) !== null)) {
    const found = await readOpFile(reader, tree, file);
    if (isChantError(found)) failures.push(found);
    else ops.push(...found);
  }
  return { ops, failures };
}

/** The Ops below the directory the command runs in, in the working tree. */
export async function discover(reader: Reader): Promise<Discovery> {
  const { plugin } = reader;
  const { root } = plugin.git.open();
  const tree = plugin.workspaces.treeAt(root);
  const files = await opFiles(plugin);
  const own = files
    .filter(({ member }) => !member)
    .map(({ path }) => joinPath(pathFrom(root, plugin.cwd), path));
  return { ...(await readOpFiles(reader, tree, own)), inMembers: files.filter(({ member }) => member) };
}

/** The Ops of a revision: those in the given files, or else all that the repository has. Broken files are left out. */
export async function opsAt(
  reader: Reader,
  tree: Tree,
  files?: readonly string[],
): Promise<readonly FoundOp[]> {
  const everyFile = async (): Promise<string[]> => {
    const repository = reader.plugin.git.open();
    const listing = await repository.run([
      "ls-tree",
      "-r",
      "-z",
      "--name-only",
      "--full-tree",
      String(tree.commit),
    ]);
    return listing.split("\0").filter((path) => path.endsWith(".op.ts") && !path.includes("node_modules/"));
  };
  return (await readOpFiles(reader, tree, files ?? (await everyFile()))).ops;
}
