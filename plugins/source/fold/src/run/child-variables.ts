import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { inspect } from "node:util";
import type { Assigned } from "../../contract.ts";
import { WATCH_MODULES } from "./protocol.ts";
import type { Job, VariableRead } from "./protocol.ts";

/** Node reads some for itself, as when it picks colours for the console. */
const BY_NODE = /^.*\n\s*at (?:.* \()?node:/;
/** `Object.keys` asks for descriptors too, but hands none on. */
const FOR_DESCRIPTOR = /^.*\n\s*at [\w.]*getOwnPropertyDescriptor/;

type Name = string | symbol;

function stackBelow(trap: CallableFunction): string {
  const site = { stack: "" };
  Error.captureStackTrace(site, trap);
  return site.stack;
}

/** From now on, adds the first of each question about a variable that isn't given to `reads`. Gives the hidden names. */
function watchVariables(listed: Assigned, reads: VariableRead[]): ReadonlySet<Name> {
  const real = process.env;
  // Bubblewrap sets it, and a source would take it for the host's.
  delete real.PWD;
  const known = new Set<Name>();
  const hidden = new Set<Name>();
  for (const [name, value] of Object.entries(listed)) {
    if (value !== null) real[name] = value;
    (name in real ? known : hidden).add(name);
  }

  const asked = new Set<string>();
  function note(trap: CallableFunction, name: Name | null, wantsValue: boolean): void {
    if (typeof name === "symbol" || (name !== null && known.has(name))) return;
    const question = JSON.stringify([name, wantsValue]);
    if (asked.has(question)) return;
    const stack = stackBelow(trap);
    if (BY_NODE.test(stack)) return;
    asked.add(question);
    reads.push({ name, wantsValue, isFound: name !== null && name in real, stack });
  }

  function get(_target: object, name: Name): unknown {
    note(get, name, true);
    return Reflect.get(real, name);
  }

  function has(_target: object, name: Name): boolean {
    note(has, name, false);
    return hidden.has(name) || name in real;
  }

  function ownKeys(): Name[] {
    note(ownKeys, null, false);
    const names = new Set([...Object.keys(listed), ...Object.keys(real)]);
    return [...names].filter((name) => name !== WATCH_MODULES && (hidden.has(name) || name in real));
  }

  function getOwnPropertyDescriptor(_target: object, name: Name): PropertyDescriptor | undefined {
    note(getOwnPropertyDescriptor, name, FOR_DESCRIPTOR.test(stackBelow(getOwnPropertyDescriptor)));
    if (!hidden.has(name)) return Reflect.getOwnPropertyDescriptor(real, name);
    return { writable: true, enumerable: true, configurable: true };
  }

  /** What a source has set or deleted is the same in a build. */
  function settle(name: Name, isDone: boolean): boolean {
    hidden.delete(name);
    known.add(name);
    return isDone;
  }

  // `inspect` goes past the traps to the target.
  const target: NodeJS.ProcessEnv = { [inspect.custom]: () => ({ ...process.env }) };
  process.env = new Proxy<NodeJS.ProcessEnv>(target, {
    get,
    has,
    ownKeys,
    getOwnPropertyDescriptor,
    set: (_target, name, value) => settle(name, Reflect.set(real, name, value)),
    defineProperty: (_target, name, given) => settle(name, Reflect.defineProperty(real, name, given)),
    deleteProperty: (_target, name) => settle(name, Reflect.deleteProperty(real, name)),
  });
  // It reads the variable past `process.env`.
  const { tmpdir } = os;
  os.tmpdir = () => {
    if (hidden.has("TMPDIR")) get(target, "TMPDIR");
    return tmpdir();
  };
  syncBuiltinESMExports();
  return hidden;
}

/** Gives the sources the job's variables. The function that it gives tells which they have changed since. */
export function prepareVariables({ variables }: Job, reads: VariableRead[]): () => Assigned {
  const real = process.env;
  const hidden = variables && watchVariables(variables, reads);
  const before = { ...real };
  return () => {
    const changed = Object.keys({ ...before, ...real }).filter((name) => before[name] !== real[name]);
    // `process.loadEnvFile` would have left a hidden one as it is.
    const own = changed.filter((name) => !hidden?.has(name));
    return Object.fromEntries(own.map((name) => [name, real[name] ?? null]));
  };
}
