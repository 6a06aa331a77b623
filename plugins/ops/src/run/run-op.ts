import { randomUUID } from "node:crypto";
import { ciActor } from "@chant-host/lib/ci-actor";
import { placeOf } from "@chant-host/lib/location";
import { leasesService, ledgerService } from "chant-host/contracts/ledger";
import { ChantError } from "chant-host/plugin";
import type { LedgerChange } from "chant-host/plugin";
import { runFinishedEvent } from "../../contract.ts";
import type { PhaseRecord, RunDocument, RunRecord, RunStatus } from "../../contract.ts";
import { loadOp } from "../definition/load.ts";
import type { Op } from "../definition/types.ts";
import { runPhases } from "./phases.ts";
import type { Run, RunSetting } from "./state.ts";

const envOf = (op: Op): string => op.labels?.Env ?? "local";

/** A release is recorded after the deploy, which is too late to find that nobody is named. */
function requireActor(op: Op, { plugin, env }: RunSetting): void {
  const steps = op.phases.flatMap((phase) => phase.steps);
  const isUnnamed = steps.some(
    (step) => step.kind === "activity" && step.fn === "releaseRecord" && !step.args?.actor,
  );
  if (!isUnnamed || ciActor({ ...plugin.env, ...env })) return;
  throw new ChantError("op-invalid", `${op.name} records a release, and nobody is named as its actor`, {
    remedy: "Give releaseRecord an actor, or set GITHUB_ACTOR or USER. No step has run.",
  });
}

function statusOf(run: Run, phases: readonly PhaseRecord[]): RunStatus {
  if (phases.some(({ status }) => status === "fail")) return "fail";
  return run.stoppedAt ? "gated" : "ok";
}

async function execute(run: Run): Promise<RunRecord> {
  const { op, id, outcomes } = run;
  const started = new Date().toISOString();
  const phases = await runPhases(run);
  return {
    version: 1,
    id,
    op: op.name,
    env: envOf(op),
    started,
    ended: new Date().toISOString(),
    status: statusOf(run, phases),
    labels: op.labels ?? {},
    outcomes,
    phases,
    gate: run.stoppedAt,
  };
}

/** One commit records the run and spends its approvals. It is pushed before the lease lets another run start. */
async function runAndRecord(run: Run, path: string): Promise<RunDocument> {
  const { plugin, terminal } = run;
  const record = await execute(run);
  const spent = record.status === "ok" ? run.passed.map(({ gate }) => gate.spend()) : [];
  const changes: LedgerChange[] = [{ path, mode: "append", record }, ...spent];
  const ledger = await plugin.resolve(ledgerService);
  await ledger.write({ message: `Op run record: ${record.op}`, changes });
  const { state, warning } = await ledger.push();
  if (warning) terminal.note(`warning: ${warning}`);
  await plugin.emit(runFinishedEvent, record);
  return { ...record, pushed: state === "synced", pushWarning: warning ?? undefined };
}

export async function runOp(setting: RunSetting, name: string): Promise<RunDocument> {
  const { plugin, terminal } = setting;
  const [ledger, leases] = await Promise.all([plugin.resolve(ledgerService), plugin.resolve(leasesService)]);
  const { prefix } = await ledger.locate();
  const { op, warnings } = await loadOp(plugin, name);
  for (const { message, location } of warnings) terminal.note(`warning: ${placeOf(location)}: ${message}`);
  requireActor(op, setting);
  const path = ledger.pathOf(prefix, { kind: "runs", env: envOf(op), name });

  return leases.hold({ prefix, key: name }, (lost) => {
    const signal = AbortSignal.any([setting.signal, lost]);
    const runOther: Run["runOp"] = (other, env) =>
      runOp({ ...setting, signal, env: { ...setting.env, ...env } }, other);
    const progress = { outputs: new Map(), outcomes: {}, passed: [] };
    return runAndRecord({ ...setting, ...progress, signal, op, id: randomUUID(), runOp: runOther }, path);
  });
}
