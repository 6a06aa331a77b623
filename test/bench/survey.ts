import { createHost } from "chant-host";
import type { Host } from "chant-host";
import type { CommandManifest } from "chant-host/plugin";
import { parseArguments } from "../../core/src/cli/arguments.ts";
import { BENCH_ENV, chant, median, timeSideBySide } from "./measure.ts";
import type { SurveyRow } from "./report.ts";

const RUNS = 3;

/** A generated input, such as `{ label: "10 members", root }`. */
export interface Site {
  readonly label: string;
  readonly root: string;
}

export interface Job {
  /** The command line after `chant`. Words are split on spaces, and `{n}` counts the runs, for writes that need a new name. */
  readonly line: string;
  /** What the table shows in place of the line. */
  readonly label?: string;
  readonly stdin?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly exitCode?: number;
  /** Runs before each run, untimed, so that a write finds work to do. */
  readonly prepare?: (root: string) => void;
}

let runsSoFar = 0;

function nextLine({ line }: Job): string {
  runsSoFar += 1;
  return line.replaceAll("{n}", String(runsSoFar));
}

function timeCommand(job: Job, { root }: Site): number {
  const command = {
    get argv(): readonly [string, ...string[]] {
      return chant(root, nextLine(job)).argv;
    },
    cwd: root,
    env: job.env,
    input: job.stdin,
    exitCode: job.exitCode,
    prepare: (): void => job.prepare?.(root),
  };
  return timeSideBySide({ command }, RUNS).command;
}

/** The command with the most words that starts the line. */
export function commandOf(commands: readonly CommandManifest[], line: string): CommandManifest | undefined {
  const matches = commands.filter(({ name }) => `${line} `.startsWith(`${name} `));
  return matches.sort((a, b) => b.name.length - a.name.length)[0];
}

async function libraryCall(host: Host, line: string): Promise<{ name: string; input: object }> {
  const manifest = commandOf(await host.commands(), line);
  if (!manifest) throw new Error(`No command starts "${line}".`);
  const argv = line.slice(manifest.name.length).split(" ").filter(Boolean);
  return { name: manifest.name, input: parseArguments(manifest, argv).input };
}

async function timeLibrary(job: Job, { root }: Site): Promise<number> {
  const host = createHost({ cwd: root, env: { ...BENCH_ENV, ...job.env } });
  const terminal = { readInput: async (): Promise<string> => job.stdin ?? "" };
  const times: number[] = [];
  for (let round = 0; round <= RUNS; round += 1) {
    job.prepare?.(root);
    const { name, input } = await libraryCall(host, nextLine(job));
    const started = performance.now();
    const { exitCode } = await host.run(name, input, { terminal });
    if (round > 0) times.push(performance.now() - started);
    if (exitCode !== (job.exitCode ?? 0))
      throw new Error(`${job.line} gave ${exitCode} through the library.`);
  }
  return median(times);
}

/** Times each job on a small and a large input, through the command and through the library. A string is a job's line. */
export async function* survey(
  small: Site,
  large: Site,
  jobs: readonly (Job | string)[],
): AsyncGenerator<SurveyRow> {
  for (const given of jobs) {
    const job = typeof given === "string" ? { line: given } : given;
    yield {
      sizes: [small.label, large.label],
      name: job.label ?? `\`${job.line.replace(/^workspace /, "")}\``,
      times: {
        command: [timeCommand(job, small), timeCommand(job, large)],
        library: [await timeLibrary(job, small), await timeLibrary(job, large)],
      },
    };
  }
}
