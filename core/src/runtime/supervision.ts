import { AsyncLocalStorage } from "node:async_hooks";
import { createContext, Script } from "node:vm";
import type { Awaitable } from "chant-host/plugin";
import type { PluginCall } from "./setting.ts";

/** A running call into an outside plugin. The command line records here what it must not do. */
export interface SupervisedCall extends PluginCall {
  offence?: string;
}

export const supervisedCalls = new AsyncLocalStorage<SupervisedCall>();

const holder = createContext({ work: undefined });
const runWork = new Script("work()");

/** Only the vm module can stop a loop that never yields. It covers the work up to its first `await`. */
function interruptAfter<Result>(timeoutMs: number, work: () => Result): Result {
  holder.work = work;
  try {
    return runWork.runInContext(holder, { timeout: Math.ceil(timeoutMs), displayErrors: false }) as Result;
  } catch (error) {
    throw (error as NodeJS.ErrnoException | null)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT"
      ? tooSlow(timeoutMs)
      : error;
  }
}

function tooSlow(timeoutMs: number): Error {
  return new Error(`it did not finish within ${timeoutMs / 1000} s (timeoutSeconds in the host config)`);
}

const unsettled: ((error: Error) => void)[] = [];

/** With nothing left to run, a pending promise can never settle. The innermost call is the one to blame. */
function failInnermost(): void {
  setImmediate(() => unsettled.at(-1)?.(new Error("it returned a promise that never settles")));
}

async function settleOrFail<Result>(pending: Awaitable<Result>, timeoutMs: number | null): Promise<Result> {
  let fail!: (error: Error) => void;
  const failure = new Promise<never>((_resolve, reject) => (fail = reject));
  const timer =
    timeoutMs === null ? undefined : setTimeout(() => fail(tooSlow(timeoutMs)), timeoutMs).unref();
  if (unsettled.push(fail) === 1) process.on("beforeExit", failInnermost);
  try {
    return await Promise.race([pending, failure]);
  } finally {
    clearTimeout(timer);
    unsettled.splice(unsettled.indexOf(fail), 1);
    if (unsettled.length === 0) process.off("beforeExit", failInnermost);
  }
}

/** Runs an outside plugin's code, failing if it hangs or offends. This catches mistakes, and is no sandbox. */
export async function supervise<Result>(
  call: PluginCall,
  timeoutMs: number | null,
  work: () => Awaitable<Result>,
): Promise<Result> {
  const supervised: SupervisedCall = { ...call };
  const pending = supervisedCalls.run(supervised, () =>
    timeoutMs === null ? work() : interruptAfter(timeoutMs, work),
  );
  const result = await settleOrFail(pending, timeoutMs);
  if (supervised.offence) throw new Error(supervised.offence);
  return result;
}
