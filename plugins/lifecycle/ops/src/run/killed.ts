import type { Lease } from "chant-host/contracts/ledger";
import type { RunRecord } from "../../contract.ts";
import { envOf } from "../definition/types.ts";
import type { Run } from "./state.ts";

/** A run that is killed can't say so. The next one finds its lease, whose token is its id, and records it as failed. */
export async function recordKilledRun(
  { services: { ledger }, op, terminal }: Run,
  path: string,
  lease: Lease,
): Promise<void> {
  const error = `step-failed: the run was killed, and ${lease.holder} never released its lease`;
  const record: RunRecord = {
    version: 1,
    id: lease.token,
    op: op.name,
    env: envOf(op),
    started: lease.acquiredAt,
    ended: new Date().toISOString(),
    status: "fail",
    labels: op.labels ?? {},
    outcomes: { killed: true },
    phases: [
      {
        name: "Unknown",
        status: "fail",
        durationMs: 0,
        steps: [{ fn: "run", status: "fail", durationMs: 0, error }],
      },
    ],
  };

  await ledger.fetch();
  const commit = await ledger.write({
    message: `Op run record: ${op.name}`,
    async changes(snapshot) {
      // It may have ended well, and only failed to release the lease.
      const { records } = await snapshot.lines(path, ({ id }) => id === lease.token, 1);
      return records.length > 0 ? [] : [{ path, mode: "append", record }];
    },
  });
  if (commit) terminal.note(`warning: the run of ${op.name} that started at ${lease.acquiredAt} was killed`);
}
