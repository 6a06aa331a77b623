import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { finished } from "node:stream/promises";
import { milliseconds } from "@chant-host/lib/duration";
import { parseExactly } from "@chant-host/lib/json-text";
import { argumentsOf, stepFailed } from "@chant-host/lib/op-arguments";
import { processesService } from "chant-host/plugin";
import type { Plugin, ProcessResult } from "chant-host/plugin";
import type { StepContext } from "../../contract.ts";

interface ShellArgs {
  readonly cmd: string;
  readonly env?: Readonly<Record<string, string | number | boolean>>;
  readonly cwd?: string;
  readonly json?: boolean;
  readonly timeout?: string;
}

/** The longest that a Node timer can wait. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** The message goes on the ledger and is pushed, so it holds none of the command's output. */
function describeFailure({ exitCode, failure }: ProcessResult, { cwd = ".", timeout }: ShellArgs): string {
  if (failure === "not-started") return `the shell could not be started in ${cwd}`;
  if (failure === "timed-out") return `the command took over ${timeout}`;
  return failure ? `the command was stopped (${failure})` : `the command exited with status ${exitCode}`;
}

function jsonIn(stdout: string): unknown {
  const { value, problem } = parseExactly(stdout);
  if (problem === null) return value;
  throw stepFailed(
    `the command's output can't be read: ${problem}`,
    "Print one JSON value, and send the rest to stderr.",
  );
}

async function runLogged(plugin: Plugin, context: StepContext, args: ShellArgs): Promise<ProcessResult> {
  const streams = { stdout: new PassThrough(), stderr: new PassThrough() };
  for (const input of Object.values(streams))
    createInterface({ input, crlfDelay: Infinity }).on("line", context.log);
  const own = Object.entries(args.env ?? {}).map(([name, value]) => [name, String(value)] as const);
  const timeoutMs = milliseconds(args.timeout);

  const result = await (
    await plugin.resolve(processesService)
  ).run("sh", ["-c", args.cmd], {
    cwd: resolve(context.dir, args.cwd ?? "."),
    env: { ...context.env, CHANT_RUN_ID: context.runId, ...Object.fromEntries(own) },
    preferLocal: true,
    signal: context.signal,
    timeoutMs: timeoutMs && Math.min(timeoutMs, MAX_TIMEOUT_MS),
    onOutput: (chunk, stream) => streams[stream].write(chunk),
  });
  await Promise.all(Object.values(streams).map((stream) => finished(stream.end())));
  return result;
}

export default async function shell(plugin: Plugin, context: StepContext): Promise<object> {
  const args = await argumentsOf<ShellArgs>(plugin, "shell", context);
  const result = await runLogged(plugin, context, args);
  if (result.exitCode !== 0) throw stepFailed(describeFailure(result, args));
  const outputs = { stdout: result.stdout.trim(), stderr: result.stderr.trim(), exitCode: 0 };
  return args.json ? { ...outputs, json: jsonIn(outputs.stdout) } : outputs;
}
