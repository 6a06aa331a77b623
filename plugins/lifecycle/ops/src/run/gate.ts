import { ChantError } from "chant-host/plugin";
import { milliseconds, someOf } from "chant-host/plugin-kit";
import type { GateApproval } from "../../contract.ts";
import { withOutputs } from "../definition/references.ts";
import type { Gate } from "../definition/types.ts";
import type { Run } from "./state.ts";

/** Gives the approval that opens the gate. Without one, it marks the run as stopped there. */
export async function reachGate(run: Run, step: Gate): Promise<GateApproval | undefined> {
  const { terminal } = run;
  const { plugin, gates } = run.services;
  const { signalName: name, description } = step;
  const planDigest = withOutputs(step.plan, run.outputs) as string | undefined;
  const gate = await gates.reach({
    dir: plugin.cwd,
    op: run.op.name,
    gate: name,
    runId: run.id,
    planDigest,
    unreviewed: run.edited,
    exempt: run.exempt,
    published: run.published,
    description,
    quorum: step.approval?.quorum,
    timeoutMs: milliseconds(step.timeout),
  });
  if (gate.warning) terminal.note(`warning: ${gate.warning}`);

  if (!gate.passed) {
    for (const reason of gate.ignored) terminal.note(`  not counted: ${reason}`);
    if (gate.changed?.length) terminal.note(`  changed since that approval: ${someOf(gate.changed)}`);
    const apart = run.published?.apart;
    if (apart && gate.ignored.length > 0)
      terminal.note(`  this clone's base is not ${apart.name}. ${apart.remedy}`);
    const base = apart ? `base or ${apart.name}` : "base";
    if (run.edited.length > 0 && (await gates.isSigned(name))) {
      const names = run.edited.map((op) => op.name).join(", ");
      terminal.note(`  ${base} has other steps for ${names}, so the plan to approve covers these steps too`);
    }
    for (const covered of gate.beyondBase ?? []) terminal.note(`  the plan to approve covers ${covered}`);
    const { pending, approvals, needed, approve } = gate;
    const { timestamp: since, expiresAt } = pending;
    run.stoppedAt = {
      name,
      since,
      expiresAt,
      planDigest: pending.planDigest ?? null,
      approvals: approvals.length,
      needed,
      approve,
    };
    return undefined;
  }
  const last = gate.approvals.at(-1);
  if (!last) throw new ChantError("step-failed", `the gate "${name}" passed with no approval`);
  const approvers = gate.approvals.map(({ resolvedBy }) => resolvedBy);
  const approval = {
    gate: name,
    resolvedBy: last.resolvedBy,
    timestamp: last.timestamp,
    planDigest: last.planDigest,
    approvers,
  };
  run.passed.push({ gate, approval });
  return approval;
}
