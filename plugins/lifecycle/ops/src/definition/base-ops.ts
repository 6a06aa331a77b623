import { join, posix } from "node:path";
import type { Rules, Workspace } from "chant-host/plugin";
import { pathFrom } from "chant-host/plugin-kit";
import type { Reader } from "../services.ts";
import { opsAt } from "./discover.ts";
import { layoutOf } from "./gated-steps.ts";
import type { Layout } from "./gated-steps.ts";
import type { Op } from "./types.ts";

export interface BaseOp extends Layout {
  readonly op: Op;
  /** From the git root. */
  readonly file: string;
  /** The absolute path of the file's directory. */
  readonly dir: string;
  /** Its member's name, or null outside the members of the governing workspace. */
  readonly member: string | null;
}

export function memberOf(workspace: Workspace | null, root: string, file: string): string | null {
  return workspace?.ownerOf(pathFrom(workspace.root, join(root, file)))?.name ?? null;
}

/** The Ops that base has in these files, or else anywhere. One that is broken there states no rule, or no branch could mend it. */
export async function readBaseOps(
  reader: Reader,
  { repositoryTree: tree, workspace }: Pick<Rules, "repositoryTree" | "workspace">,
  files?: readonly string[],
): Promise<BaseOp[]> {
  const outlines = (await opsAt(reader, tree, files)).map(async ({ file, outline }) => {
    const op = await outline();
    return op ? [{ op, file, member: memberOf(workspace, tree.root, file) }] : [];
  });
  const all = (await Promise.all(outlines)).flat();

  return all.map(({ op, file, member }) => {
    const reached = new Set<Op>([op]);
    for (const { depends = [] } of reached) {
      const needed = all.filter((other) => other.member === member && depends.includes(other.op.name));
      for (const other of needed) reached.add(other.op);
    }
    const dir = join(tree.root, posix.dirname(file));
    return { op, file, dir, member, ...layoutOf(op, [...reached].slice(1)) };
  });
}
