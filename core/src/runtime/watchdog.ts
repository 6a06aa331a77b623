import { createContext, Script } from "node:vm";
import type { Awaitable } from "chant-host/plugin";

/** A watch takes on no more work after this long, so that each job has nearly the whole time limit. */
const BATCH_MS = 20;

interface Job {
  readonly timeoutMs: number;
  run(): void;
  fail(error: unknown): void;
}

const queue: Job[] = [];
const holder = createContext({ work: undefined });
const runWork = new Script("work()");

export function tooSlow(timeoutMs: number): Error {
  return new Error(`it did not finish within ${timeoutMs / 1000} s (timeoutSeconds in the host config)`);
}

/** Each watch starts a thread, so the jobs that are waiting share one. */
function watchBatch(timeoutMs: number): void {
  const closes = performance.now() + BATCH_MS;
  let running: Job | undefined;
  holder.work = (): void => {
    do {
      running = queue.shift();
      running?.run();
    } while (queue[0]?.timeoutMs === timeoutMs && performance.now() < closes);
  };
  try {
    runWork.runInContext(holder, { timeout: Math.ceil(timeoutMs), displayErrors: false });
  } catch (error) {
    const timedOut = (error as NodeJS.ErrnoException | null)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    running?.fail(timedOut ? tooSlow(timeoutMs) : error);
  }
}

function drain(): void {
  while (queue[0]) watchBatch(queue[0].timeoutMs);
}

/** Only the vm module can stop a loop that never yields. It covers the work up to its first `await`. */
export function interruptAfter<Result>(timeoutMs: number, work: () => Awaitable<Result>): Promise<Result> {
  return new Promise((resolve, fail) => {
    if (queue.push({ timeoutMs, run: () => resolve(work()), fail }) === 1) process.nextTick(drain);
  });
}
