import { join } from "node:path";
import { ChantError } from "chant-host/plugin";
import type { LedgerChange } from "chant-host/plugin";
import { placeOf } from "chant-host/plugin-kit";
import { ciActor } from "../../../shared/ci-actor.ts";
import { runFinishedEvent } from "../../contract.ts";
import type { PhaseRecord, RunDocument, RunRecord, RunStatus } from "../../contract.ts";
import { loadOp } from "../definition/load.ts";
import type { OpSequence } from "../definition/load.ts";
import { envOf } from "../definition/types.ts";
import type { Op } from "../definition/types.ts";
import { OUTPUT_DIRS } from "../steps/output-dirs.ts";
import { runDependencies } from "./dependencies.ts";
import { recordKilledRun } from "./killed.ts";
import { runPhases } from "./phases.ts";
import type { Run, RunSetting } from "./state.ts";

/** A release is recorded after the deploy, which is too late to find that nobody is named. */
function requireActor(op: Op, { services, env }: RunSetting): void {
  const steps = op.phases.flatMap((phase) => phase.steps);
  const isUnnamed = steps.some(
    (step) => step.kind === "activity" && step.fn === "releaseRecord" && !step.args?.actor,
  );
  if (!isUnnamed || ciActor({ ...services.plugin.env, ...env })) return;
  throw new ChantError("op-invalid", `${op.name} records a release, and nobody is named as its actor`, {
    remedy: "Give releaseRecord an actor, or set GITHUB_ACTOR or USER. No step has run.",
  });
}

function statusOf(run: Run, phases: readonly PhaseRecord[]): RunStatus {
  if (phases.some(({ status }) => status === "fail")) return "fail";
  return run.stoppedAt ? "gated" : "ok";
}

async function execute(run: Run, dependencies: readonly Op[]): Promise<RunRecord> {
  const { op, id, outcomes, edited, published } = run;
  const started = new Date().toISOString();
  const first = await runDependencies(run, dependencies, (other) =>
    runLeased(run, { op: other, dependencies: [], edited, published }),
  );
  const phases = await runPhases(run, first);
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

async function giveBackApprovals({ passed, terminal }: Run): Promise<void> {
  for (const { gate, approval } of passed) {
    const problem = await gate.giveBack();
    if (problem) terminal.note(`warning: the approval of "${approval.gate}" stays used: ${problem}`);
  }
}

/** One commit records the run and spends its approvals. It is pushed before the lease lets another run start. */
async function recordRun(run: Run, record: RunRecord, path: string): Promise<RunDocument> {
  const { plugin, ledger } = run.services;
  if (record.status !== "ok") await giveBackApprovals(run);
  const spent = record.status === "ok" ? run.passed.map(({ gate }) => gate.spend()) : [];
  const changes: LedgerChange[] = [{ path, mode: "append", record }, ...spent];

  await ledger.write({ message: `Op run record: ${record.op}`, changes });
  const { state, warning } = await ledger.push();
  if (warning) run.terminal.note(`warning: ${warning}`);
  await plugin.emit(runFinishedEvent, record);
  return { ...record, pushed: state === "synced", pushWarning: warning ?? undefined };
}

async function runLeased(
  setting: RunSetting,
  { op, dependencies, edited, published }: Omit<OpSequence, "warnings">,
): Promise<RunDocument> {
  const { services, terminal, env } = setting;
  const { ledger, leases } = services;
  const { prefix } = await ledger.locate();
  const path = ledger.pathOf(prefix, { kind: "runs", env: envOf(op), name: op.name });

  return leases.hold({ prefix, key: op.name }, async (lost, { token: id, abandoned }) => {
    const signal = AbortSignal.any([setting.signal, lost]);
    const runOther: Run["runOp"] = (other, added) =>
      runOp({ services, terminal, signal, env: { ...env, ...added } }, other);
    const exempt = Object.values(OUTPUT_DIRS).map((dir) => join(services.plugin.cwd, dir));
    const run: Run = {
      services,
      terminal,
      signal,
      env,
      op,
      id,
      edited,
      runOp: runOther,
      published,
      exempt,
      outputs: new Map(),
      outcomes: {},
      passed: [],
    };
    if (abandoned) await recordKilledRun(run, path, abandoned);
    return recordRun(run, await execute(run, dependencies), path);
  });
}

export async function runOp(setting: RunSetting, name: string): Promise<RunDocument> {
  const { warnings, ...sequence } = await loadOp(setting.services, name);
  for (const { message, location } of warnings)
    setting.terminal.note(`warning: ${placeOf(location)}: ${message}`);
  for (const each of [...sequence.dependencies, sequence.op]) requireActor(each, setting);
  return runLeased(setting, sequence);
}
