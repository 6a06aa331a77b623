import { resolve } from "node:path";
import { ChantError, isChantError, messageOf } from "chant-host/plugin";
import type { JsonObject } from "chant-host/plugin";
import { stepFinishedEvent, stepTypePoint } from "../../contract.ts";
import type { StepRecord } from "../../contract.ts";
import { patienceOf } from "../definition/profiles.ts";
import { withOutputs } from "../definition/references.ts";
import type { Activity, Phase, Step } from "../definition/types.ts";
import { reachGate } from "./gate.ts";
import { labelOf, stepLine } from "./progress.ts";
import { withRetries } from "./retry.ts";
import type { Run } from "./state.ts";

type Outcome = Pick<StepRecord, "status" | "approval" | "error" | "attempts">;

async function runActivity(run: Run, { fn, id, args = {} }: Activity, signal: AbortSignal): Promise<void> {
  const { terminal, env, runOp } = run;
  const { plugin } = run.services;
  const type = plugin.contributions(stepTypePoint).find(({ name }) => name === fn);
  if (!type) throw new ChantError("step-failed", `no enabled plugin runs "${fn}"`);
  const runStep = await type.load();
  const outputs = await runStep({
    args: withOutputs(args, run.outputs) as JsonObject,
    dir: plugin.cwd,
    op: run.op.name,
    runId: run.id,
    approvals: run.passed.map(({ approval }) => approval),
    env,
    signal,
    runOp,
    log: (line) => terminal.note(`    ${line}`),
    exempt: (path) => void run.exempt.push(resolve(plugin.cwd, path)),
    outcome: (name, value) => void (run.outcomes[name] = value),
  });
  if (id !== undefined) run.outputs.set(id, outputs);
}

async function attempt(run: Run, step: Step): Promise<Outcome> {
  let tries = 0;
  const tally = (): Pick<Outcome, "attempts"> => (tries > 1 ? { attempts: tries } : {});
  try {
    if (run.signal.aborted)
      throw isChantError(run.signal.reason)
        ? run.signal.reason
        : new ChantError("step-failed", "the run was interrupted");
    if (step.kind === "activity") {
      await withRetries(run, patienceOf(step), (signal) => {
        tries += 1;
        return runActivity(run, step, signal);
      });
      return { status: "ok", ...tally() };
    }
    const approval = await reachGate(run, step);
    return approval ? { status: "ok", approval } : { status: "skipped" };
  } catch (error) {
    if (isChantError(error) && error.remedy) run.terminal.note(`    ${error.remedy}`);
    return {
      status: "fail",
      ...tally(),
      error: isChantError(error) ? `${error.code}: ${error.message}` : messageOf(error),
    };
  }
}

export function skipped(step: Step): StepRecord {
  const identity = step.kind === "gate" ? { fn: `gate:${step.signalName}` } : { fn: step.fn, id: step.id };
  return { ...identity, status: "skipped", durationMs: 0 };
}

export async function runStep(run: Run, phase: Phase, step: Step): Promise<StepRecord> {
  const { terminal, services } = run;
  terminal.progress(`${run.op.name}: ${phase.name}: ${labelOf(step)}`);
  const started = performance.now();
  const outcome = await attempt(run, step);
  const record = { ...skipped(step), ...outcome, durationMs: Math.round(performance.now() - started) };
  terminal.progress(null);
  terminal.note(stepLine(step, record, terminal.style));
  await services.plugin.emit(stepFinishedEvent, {
    op: run.op.name,
    runId: run.id,
    phase: phase.name,
    step: record,
  });
  return record;
}
