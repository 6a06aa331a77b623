import { appendFileSync } from "node:fs";
import { resolve } from "node:path";
import { ChantError, inject, messageOf } from "chant-host/plugin";
import type { CommandCall, CommandResult, Style } from "chant-host/plugin";
import { count } from "chant-host/plugin-kit";
import type { RunDocument, RunInput, StoppedGate } from "../../contract.ts";
import { runOp } from "../run/run-op.ts";
import { services } from "../services.ts";
import type { Services } from "../services.ts";

function gatedExitOf({ gatedExit = "3" }: RunInput): number {
  if (/^\d{1,3}$/.test(gatedExit) && Number(gatedExit) <= 255) return Number(gatedExit);
  throw new ChantError("usage-invalid", `--gated-exit ${gatedExit} is not an exit status`, {
    remedy: "Give a whole number from 0 to 255.",
  });
}

function describeGate(op: string, { name, approvals, needed, expiresAt, approve }: StoppedGate): string {
  return [
    `${op} is waiting at the gate "${name}" until ${expiresAt}. It has ${count(approvals, "approval")}, and needs ${needed}.`,
    "Approve it, then run it again:",
    `  ${approve}`,
  ].join("\n");
}

/** An indented block is shown as it is, whatever the names in it hold. */
function addToJobSummary({ plugin, terminal }: CommandCall<RunInput>, text: string): void {
  const file = plugin.env.GITHUB_STEP_SUMMARY;
  if (!file) return;
  try {
    appendFileSync(
      resolve(plugin.cwd, file),
      `\n### Waiting for approval\n\n${text.replaceAll(/^/gm, "    ")}\n`,
    );
  } catch (error) {
    terminal.note(`warning: the job summary was not written: ${messageOf(error)}`);
  }
}

function runText({ op, status, gate, phases }: RunDocument, style: Style): string {
  if (gate) return describeGate(op, gate);
  if (status === "ok") return `${op} ${style.green("succeeded")}.`;
  const phase = phases.find((candidate) => candidate.status === "fail");
  return `${op} ${style.red("failed")} in ${phase?.name}: ${phase?.steps.find(({ error }) => error)?.error}`;
}

async function run(injected: Services, call: CommandCall<RunInput>): Promise<CommandResult<RunDocument>> {
  const { plugin, input, terminal, signal } = call;
  const exitCodes = { ok: 0, fail: 1, gated: gatedExitOf(input) };
  const data = await runOp({ services: injected, terminal, signal, env: plugin.env }, input.op);
  if (data.gate) addToJobSummary(call, describeGate(data.op, data.gate));
  return { data, text: (style) => runText(data, style), exitCode: exitCodes[data.status] };
}

export default inject(services, run);
