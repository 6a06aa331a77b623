import { foldService } from "chant-host/contracts/fold";
import type { OpQuorum } from "chant-host/contracts/gates";
import { inject } from "chant-host/plugin";
import { readBaseOps } from "./definition/base-ops.ts";
import { gatesOf } from "./definition/types.ts";

export default inject({ fold: foldService }, async (reader, commit: string): Promise<OpQuorum[]> => {
  const repositoryTree = await reader.plugin.git.open().tree(commit);
  const ops = await readBaseOps(reader, { repositoryTree, workspace: null });
  return ops.flatMap(({ op, dir }) =>
    gatesOf(op).flatMap(({ signalName: gate, approval }) =>
      approval?.quorum ? { dir, op: op.name, gate, quorum: approval.quorum } : [],
    ),
  );
});
