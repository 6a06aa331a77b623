import type { ProcessOptions, ProcessResult, Processes } from "chant-host/plugin";
import { execa } from "execa";
import { onExit } from "signal-exit";

const DEFAULT_MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const GRACE_MS = 2000;

type Failure = ProcessResult["failure"];

/** A process that leads its own group takes a shell's or npm's children with it. */
function sendSignal(pid: number | undefined, leadsGroup: boolean, signal: NodeJS.Signals): void {
  try {
    if (pid !== undefined) process.kill(leadsGroup ? -pid : pid, signal);
  } catch {
    // It has ended already.
  }
}

export function createProcesses(cwd: string, hostEnv: NodeJS.ProcessEnv): Processes {
  async function run(
    file: string,
    args: readonly string[],
    options: ProcessOptions = {},
  ): Promise<ProcessResult> {
    if (options.signal?.aborted) return { exitCode: null, stdout: "", stderr: "", failure: "aborted" };
    const leadsGroup = process.platform !== "win32" && !options.keepTerminal;
    const child = execa(file, args, {
      cwd: options.cwd ?? cwd,
      localDir: options.cwd ?? cwd,
      preferLocal: options.preferLocal ?? false,
      env: { ...(options.inheritEnv === false ? {} : hostEnv), ...options.env },
      extendEnv: false,
      input: options.input ?? "",
      encoding: "buffer",
      stripFinalNewline: false,
      maxBuffer: options.maxOutputBytes ?? DEFAULT_MAX_OUTPUT_BYTES,
      detached: leadsGroup,
      reject: false,
    });
    for (const stream of ["stdout", "stderr"] as const) {
      if (options.onOutput) child[stream]?.on("data", (chunk: Buffer) => options.onOutput?.(chunk, stream));
    }

    let stoppedFor: Failure = null;
    let forceTimer: NodeJS.Timeout | undefined;
    const stop = (reason: Failure): void => {
      stoppedFor ??= reason;
      sendSignal(child.pid, leadsGroup, "SIGTERM");
      forceTimer ??= setTimeout(() => sendSignal(child.pid, leadsGroup, "SIGKILL"), GRACE_MS);
    };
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
    const ended: Failure = result.isMaxBuffer ? "output-too-large" : result.isTerminated ? "killed" : null;
    const failure = stoppedFor ?? ended;
    const exitCode = failure ? null : (result.exitCode ?? null);
    return { exitCode, stdout: text(result.stdout), stderr: text(result.stderr), failure };
  }
  return { run };
}
