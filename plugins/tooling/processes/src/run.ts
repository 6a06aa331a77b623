import type { ChildProcess } from "node:child_process";
import type { ProcessOptions, ProcessResult, Processes } from "chant-host/plugin";
import { execa } from "execa";
import { GRACE_MS, stopWithHost } from "./orphans.ts";

const DEFAULT_MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const DRAIN_MS = 500;

type Failure = ProcessResult["failure"];

/** A process that leads its own group takes a shell's or npm's children with it. */
function sendSignal(pid: number | undefined, leadsGroup: boolean, signal: NodeJS.Signals): void {
  try {
    if (pid !== undefined) process.kill(leadsGroup ? -pid : pid, signal);
  } catch {
    // It has ended already.
  }
}

/** A process outside the group, such as a shared ssh connection, can hold the pipes open for ever. */
function stopReading({ stdout, stderr }: Pick<ChildProcess, "stdout" | "stderr">): void {
  // What is in a pipe already is read before an immediate runs.
  setImmediate(() => [stdout, stderr].forEach((stream) => stream?.destroy()));
}

export function createProcesses(cwd: string, hostEnv: NodeJS.ProcessEnv): Processes {
  async function run(
    file: string,
    args: readonly string[],
    options: ProcessOptions = {},
  ): Promise<ProcessResult> {
    if (options.signal?.aborted) return { exitCode: null, stdout: "", stderr: "", failure: "aborted" };
    const leadsGroup = process.platform !== "win32" && !options.keepTerminal;
    const maxBytes = options.maxOutputBytes ?? DEFAULT_MAX_OUTPUT_BYTES;
    const child = execa(file, args, {
      cwd: options.cwd ?? cwd,
      localDir: options.cwd ?? cwd,
      preferLocal: options.preferLocal ?? false,
      env: { ...(options.inheritEnv === false ? {} : hostEnv), ...options.env },
      extendEnv: false,
      ...(options.input === undefined ? { stdin: "ignore" } : { input: options.input }),
      encoding: "buffer",
      buffer: false,
      detached: leadsGroup,
      reject: false,
    });

    let stoppedFor: Failure = null;
    let forceTimer: NodeJS.Timeout | undefined;
    const stop = (reason: Failure): void => {
      stoppedFor ??= reason;
      sendSignal(child.pid, leadsGroup, "SIGTERM");
      forceTimer ??= setTimeout(() => {
        sendSignal(child.pid, leadsGroup, "SIGKILL");
        stopReading(child);
      }, GRACE_MS);
    };
    const kept = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
    for (const stream of ["stdout", "stderr"] as const) {
      let bytes = 0;
      child[stream]?.on("data", (chunk: Buffer) => {
        options.onOutput?.(chunk, stream);
        if (options.discardOutput) return;
        if (bytes < maxBytes) kept[stream].push(chunk.subarray(0, maxBytes - bytes));
        bytes += chunk.length;
        if (bytes > maxBytes) stop("output-too-large");
      });
    }
    if (options.mayLeaveDaemon) child.once("exit", () => setTimeout(stopReading, DRAIN_MS, child).unref());
    const abort = (): void => stop("aborted");
    const timer =
      options.timeoutMs === undefined ? undefined : setTimeout(stop, options.timeoutMs, "timed-out");
    options.signal?.addEventListener("abort", abort);
    const forget = leadsGroup && child.pid !== undefined ? stopWithHost(child.pid) : undefined;

    const result = await child;
    clearTimeout(timer);
    clearTimeout(forceTimer);
    options.signal?.removeEventListener("abort", abort);
    forget?.();
    // A child that ignored the first signal may outlive the group's leader.
    if (stoppedFor && leadsGroup) sendSignal(child.pid, leadsGroup, "SIGKILL");

    const text = (chunks: Buffer[]): string => Buffer.concat(chunks).toString();
    if (child.pid === undefined) {
      return { exitCode: null, stdout: "", stderr: result.originalMessage ?? "", failure: "not-started" };
    }
    const failure = stoppedFor ?? (result.isTerminated ? "killed" : null);
    const exitCode = failure ? null : (result.exitCode ?? null);
    return { exitCode, stdout: text(kept.stdout), stderr: text(kept.stderr), failure };
  }
  return { run };
}
