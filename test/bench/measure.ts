import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const GNU_TIME = "/usr/bin/time";
const CLI = fileURLToPath(new URL("../../dist/chant.cjs", import.meta.url));

/** An extra certificate file slows every Node process, and the peers must not phone home or start daemons. */
export const BENCH_ENV: NodeJS.ProcessEnv = {
  ...process.env,
  NODE_EXTRA_CA_CERTS: undefined,
  NODE_OPTIONS: undefined,
  DO_NOT_TRACK: "1",
  TURBO_TELEMETRY_DISABLED: "1",
  TURBO_DAEMON: "false",
  NX_DAEMON: "false",
};

export interface Command {
  readonly argv: readonly [string, ...string[]];
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: string;
  /** The default is 0. Any other status stops the benchmark, since a failure is fast. */
  readonly exitCode?: number;
  /** Runs before each run, untimed. */
  readonly prepare?: () => void;
}

export const NODE_START: Command = { argv: [process.execPath, "-e", "0"] };

/** What the suites have asked of the built command, so that a full run can name the commands it missed. */
export const linesSeen = new Set<string>();

/** The built command. */
export function chant(cwd: string, args: string, rest: Partial<Command> = {}): Command {
  linesSeen.add(args);
  return { argv: [process.execPath, CLI, ...args.split(" ")], cwd, ...rest };
}

export function run({ argv: [file, ...args], cwd, env, input, exitCode = 0 }: Command): {
  stdout: Buffer;
  stderr: Buffer;
} {
  const result = spawnSync(file, args, { cwd, input, env: { ...BENCH_ENV, ...env }, maxBuffer: Infinity });
  if (result.status === exitCode) return result;
  throw new Error(
    `${[file, ...args].join(" ")} exited with ${result.status}:\n${String(result.error ?? result.stderr).slice(-2000)}`,
  );
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

/** Each command's median wall time in milliseconds, after one warm-up. They take turns, so that drift hits all alike. */
export function timeSideBySide<Name extends string>(
  commands: Record<Name, Command>,
  runs = 9,
): Record<Name, number> {
  const entries = Object.entries<Command>(commands).map(([name, command]) => ({
    name,
    command,
    times: [] as number[],
  }));
  for (let round = 0; round <= runs; round += 1) {
    for (const { command, times } of entries) {
      command.prepare?.();
      const started = performance.now();
      run(command);
      if (round > 0) times.push(performance.now() - started);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

/** The median time of a call in this process, in milliseconds, after one warm-up. */
export async function timeCall(call: () => unknown, runs = 9): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round <= runs; round += 1) {
    const started = performance.now();
    await call();
    if (round > 0) times.push(performance.now() - started);
  }
  return median(times);
}

/** Peak resident memory in megabytes, or NaN without GNU time. */
export function peakMegabytes(command: Command): number {
  if (!existsSync(GNU_TIME)) return NaN;
  command.prepare?.();
  const { stderr } = run({ ...command, argv: [GNU_TIME, "--format=%M", ...command.argv] });
  return Number(String(stderr).trim().split("\n").at(-1)) / 1024;
}
