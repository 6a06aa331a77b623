import type { Awaitable, CheckFunction, CheckContext, Plugin } from "chant-host/plugin";

/** A generator may return findings as well as yield them. */
function withReturned(yielded: unknown[], returned: unknown): unknown[] {
  return returned === undefined ? yielded : yielded.concat(returned);
}

function drain(findings: Iterator<unknown, unknown>): unknown[] {
  const all: unknown[] = [];
  for (let step = findings.next(); ; step = findings.next()) {
    if (step.done) return withReturned(all, step.value);
    all.push(step.value);
  }
}

async function drainLater(findings: AsyncIterator<unknown, unknown>): Promise<unknown[]> {
  const all: unknown[] = [];
  for (let step = await findings.next(); ; step = await findings.next()) {
    if (step.done) return withReturned(all, step.value);
    all.push(step.value);
  }
}

/** Runs a generator to its end while the call is still its plugin's, and without yielding if it needn't. */
function collect(result: unknown): Awaitable<unknown[]> {
  const candidate = (typeof result === "object" ? result : null) ?? {};
  if (Symbol.iterator in candidate) return drain((candidate as Iterable<unknown>)[Symbol.iterator]());
  if (Symbol.asyncIterator in candidate)
    return drainLater((candidate as AsyncIterable<unknown>)[Symbol.asyncIterator]());
  if ("then" in candidate) return Promise.resolve(candidate).then(collect);
  throw new Error(
    `a check must return or yield its findings, and it returned ${result === null ? "null" : typeof result}`,
  );
}

/** A check as a tap on the checks hook, which answers with a list. */
export function checkAsTap(check: CheckFunction, plugin: Plugin): (context: unknown) => Awaitable<unknown[]> {
  return (context) => collect(check(Object.freeze({ ...(context as CheckContext), plugin })));
}
