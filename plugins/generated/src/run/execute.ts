import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { processesService } from "chant-host/plugin";
import type { Plugin, ProcessResult } from "chant-host/plugin";
import { quoteOutput } from "../quote.ts";

const TIMEOUT_MS = 10 * 60_000;

const FAILURES: Readonly<Record<NonNullable<ProcessResult["failure"]>, string>> = {
  "not-started": "it could not be started",
  "timed-out": "it ran for more than 10 minutes",
  aborted: "it was interrupted",
  "output-too-large": "it printed more than 64 MiB",
  killed: "it was killed",
};

export interface Failure {
  readonly reason: string;
  /** The end of what the generator printed. */
  readonly detail?: string;
}

function hasChantInstalled(dir: string): boolean {
  return (
    existsSync(join(dir, "node_modules/.bin/chant")) ||
    (dirname(dir) !== dir && hasChantInstalled(dirname(dir)))
  );
}

/** Runs a generator. Null if it succeeded. */
export async function execute(
  plugin: Plugin,
  words: readonly string[],
  cwd: string,
  signal: AbortSignal,
): Promise<Failure | null> {
  const runsUs = words[0] === "chant" && !hasChantInstalled(cwd);
  const [program = "", ...args] = runsUs ? [...plugin.host.command, ...words.slice(1)] : words;
  const processes = await plugin.resolve(processesService);
  const result = await processes.run(program, args, {
    cwd,
    preferLocal: true,
    timeoutMs: TIMEOUT_MS,
    signal,
  });
  if (result.exitCode === 0) return null;
  return {
    reason: result.failure ? FAILURES[result.failure] : `it exited with ${result.exitCode}`,
    detail: await quoteOutput(plugin, result.stderr || result.stdout),
  };
}
