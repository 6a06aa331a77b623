import { posix } from "node:path";
import { isWithin, joinPath, pathFrom } from "@chant-host/lib/paths";
import { foldService, nodeOf } from "chant-host/contracts/fold";
import type { ModuleData, Props } from "chant-host/contracts/fold";
import {
  ChantError,
  gitService,
  isChantError,
  isJsonObject,
  pointerTokens,
  workspacesService,
} from "chant-host/plugin";
import type { Plugin, SchemaProblem, Tree } from "chant-host/plugin";
import { stepTypePoint } from "../../contract.ts";
import { OP_TYPE } from "./types.ts";
import type { Op } from "./types.ts";
import { orderProblems } from "./validate.ts";

const NEVER_ENTERED = /(^|\/)(\.[^/]+|node_modules|dist)\//;

export interface FoundOp {
  readonly name: unknown;
  /** From the git root. */
  readonly file: string;
  /** Fails with `op-invalid`. */
  read(): Promise<Op>;
}

export interface Discovery {
  readonly ops: readonly FoundOp[];
  /** One broken file does not keep the other Ops from running. */
  readonly failures: readonly ChantError[];
}

/** Git knows the files without walking ignored trees. A member's Ops belong to it, not to a directory above it. */
async function opFiles(plugin: Plugin, tree: Tree): Promise<string[]> {
  const repository = (await plugin.resolve(gitService)).open();
  const source = tree.commit ? `--with-tree=${tree.commit}` : "--others";
  const args = ["ls-files", "-z", "--cached", source, "--exclude-standard", "--", "*.op.ts"];
  const listed = (await repository.run(args, { cwd: plugin.cwd })).split("\0").filter(Boolean);

  const workspace = await (await plugin.resolve(workspacesService)).find();
  const inner = (workspace?.members ?? []).map(({ dir }) =>
    pathFrom(plugin.cwd, posix.join(workspace?.root ?? "", dir)),
  );
  const isOurs = (path: string): boolean =>
    !NEVER_ENTERED.test(path) && !inner.some((dir) => dir !== "." && isWithin(path, dir));
  const here = pathFrom(repository.root, plugin.cwd);
  return [...new Set(listed)]
    .filter(isOurs)
    .map((path) => joinPath(here, path))
    .filter((path) => tree.typeOf(path) !== null)
    .sort();
}

/** `ConvergeOp` gives its Op under the key `op`. */
function propsOf(value: unknown): Props | undefined {
  const node = nodeOf(value) ?? (isJsonObject(value) ? nodeOf(value.op) : undefined);
  return node?.kind === "resource" && node.type === OP_TYPE ? node.props : undefined;
}

async function readOp(plugin: Plugin, module: ModuleData, exportName: string, props: Props): Promise<Op> {
  const op = JSON.parse(JSON.stringify(props)) as Op;
  const stepTypes = plugin.contributions(stepTypePoint).map(({ name }) => name);
  const [malformed] = (await plugin.validator("op"))(op);
  const [problem]: Iterable<SchemaProblem> = malformed ? [malformed] : orderProblems(op, stepTypes);
  if (!problem) return op;
  const path = pointerTokens(problem.pointer).map((token) => (/^\d+$/.test(token) ? Number(token) : token));
  throw new ChantError("op-invalid", `the Op ${JSON.stringify(op.name)} is invalid: ${problem.message}`, {
    location: await module.locate(exportName, path),
    remedy: problem.remedy ?? "Correct the Op. No step has run.",
  });
}

async function opsIn(plugin: Plugin, tree: Tree, file: string): Promise<FoundOp[]> {
  const module = await (await plugin.resolve(foldService)).readModule(tree, file);
  const found = new Map<Props, FoundOp>();
  for (const [exportName, value] of Object.entries(module.exports)) {
    const props = propsOf(value);
    if (props)
      found.set(props, { name: props.name, file, read: () => readOp(plugin, module, exportName, props) });
  }
  return [...found.values()];
}

/** The Ops below the directory the command runs in. The tree starts at the git root, and is by default the working tree. */
export async function discover(plugin: Plugin, at?: Tree): Promise<Discovery> {
  const tree =
    at ?? (await plugin.resolve(workspacesService)).treeAt((await plugin.resolve(gitService)).open().root);
  const ops: FoundOp[] = [];
  const failures: ChantError[] = [];
  for (const file of await opFiles(plugin, tree)) {
    try {
      ops.push(...(await opsIn(plugin, tree, file)));
    } catch (error) {
      if (!isChantError(error)) throw error;
      failures.push(error);
    }
  }
  return { ops, failures };
}
