import type { ChildProcess } from "node:child_process";
import type { ProcessOptions, ProcessResult, Processes } from "chant-host/plugin";
import { execa } from "execa";
import { onExit } from "signal-exit";

const DEFAULT_MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const GRACE_MS = 2000;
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
    const maxBuffer = options.maxOutputBytes ?? DEFAULT_MAX_OUTPUT_BYTES;
    const child = execa(file, args, {
      cwd: options.cwd ?? cwd,
      localDir: options.cwd ?? cwd,
      preferLocal: options.preferLocal ?? false,
      env: { ...(options.inheritEnv === false ? {} : hostEnv), ...options.env },
      extendEnv: false,
      input: options.input ?? "",
      encoding: "buffer",
      stripFinalNewline: false,
      maxBuffer,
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
    for (const stream of ["stdout", "stderr"] as const) {
      let bytes = 0;
      child[stream]?.on("data", (chunk: Buffer) => {
        options.onOutput?.(chunk, stream);
        bytes += chunk.length;
        if (bytes > maxBuffer) stop("output-too-large");
      });
    }
    if (options.mayLeaveDaemon) child.once("exit", () => setTimeout(stopReading, DRAIN_MS, child).unref());
    const abort = (): void => stop("aborted");
    const timer =
      options.timeoutMs === undefined ? undefined : setTimeout(stop, options.timeoutMs, "timed-out");
    options.signal?.addEventListener("abort", abort);
    const forgetExit = onExit(() => sendSignal(child.pid, leadsGroup, "SIGTERM"));

    const result = await child;
    clearTimeout(timer);
    clearTimeout(forceTimer);
    options.signal?.removeEventListener("abort", abort);
    forgetExit();

    const text = (output: Uint8Array | undefined): string => Buffer.from(output ?? []).toString();
    if (child.pid === undefined) {
      return { exitCode: null, stdout: "", stderr: result.originalMessage ?? "", failure: "not-started" };
    }
    const failure = stoppedFor ?? (result.isTerminated ? "killed" : null);
    const exitCode = failure ? null : (result.exitCode ?? null);
    return { exitCode, stdout: text(result.stdout), stderr: text(result.stderr), failure };
  }
  return { run };
}
