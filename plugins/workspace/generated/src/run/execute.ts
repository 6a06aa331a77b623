import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Plugin, ProcessOptions, ProcessResult } from "chant-host/plugin";
import { quoteOutput } from "../quote.ts";

const TIMEOUT_MS = 10 * 60_000;

const FAILURES: Readonly<Record<NonNullable<ProcessResult["failure"]>, string>> = {
  "not-started": "it could not be started",
  "timed-out": "it ran for more than 10 minutes",
  aborted: "it was interrupted",
  "output-too-large": "it printed more than 64 MiB",
  killed: "it was killed",
};

export const STDOUT_HINT = "What a generator prints is not kept, so it must write the file itself.";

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

export interface Launch {
  readonly cwd: string;
  readonly signal: AbortSignal;
  readonly env?: ProcessOptions["env"];
  /** The bubblewrap command line that it runs under. */
  readonly sandbox?: readonly string[];
  /** The directory that `cwd` is a copy of. */
  readonly original?: string;
  /** Hears all that it printed. */
  readonly onEnd?: (output: string) => void;
}

/** Runs a generator. Null if it succeeded. */
export async function execute(
  plugin: Plugin,
  words: readonly string[],
  { sandbox = [], original, onEnd, ...options }: Launch,
): Promise<Failure | null> {
  const runsUs = words[0] === "chant" && !hasChantInstalled(original ?? options.cwd);
  const [program = "", ...args] = [
    ...sandbox,
    ...(runsUs ? [...plugin.host.command, ...words.slice(1)] : words),
  ];
  const { processes } = plugin;
  const result = await processes.run(program, args, { ...options, preferLocal: true, timeoutMs: TIMEOUT_MS });
  onEnd?.(result.stdout + result.stderr);
  if (result.exitCode === 0) return null;
  const failure = result.stderr.startsWith("bwrap: execvp ") ? "not-started" : result.failure;
  return {
    reason: failure ? FAILURES[failure] : `it exited with ${result.exitCode}`,
    detail: await quoteOutput(plugin, result.stderr || result.stdout),
  };
}
