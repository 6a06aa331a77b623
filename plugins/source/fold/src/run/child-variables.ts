import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { WATCH_MODULES } from "./protocol.ts";
import type { Job, VariableRead } from "./protocol.ts";

/** Node reads some for itself, as when it picks colours for the console. */
const BY_NODE = /^.*\n\s*at (?:.* \()?node:/;

/** Sets the job's variables, and from then on adds the first read of every other to a list. */
export function watchVariables({ variables: given = {}, withheld = [] }: Job, reads: VariableRead[]): void {
  // Bubblewrap sets it, and a source would take it for the host's.
  delete process.env.PWD;
  const variables = Object.assign(process.env, given);
  const seen = new Set(Object.keys(given));
  const hidden = new Set<string | symbol>(withheld.filter((name) => !(name in variables)));

  function get(target: NodeJS.ProcessEnv, name: string | symbol): unknown {
    if (typeof name === "string" && !seen.has(name)) {
      const site = { stack: "" };
      Error.captureStackTrace(site, get);
      if (!BY_NODE.test(site.stack)) {
        seen.add(name);
        reads.push({ name, stack: site.stack });
      }
    }
    return Reflect.get(target, name);
  }

  // Which variables there are is answered truly, so only a value can be missed.
  process.env = new Proxy(variables, {
    get,
    has: (target, name) => hidden.has(name) || name in target,
    ownKeys: (target) =>
      [...new Set([...Reflect.ownKeys(target), ...hidden])].filter((name) => name !== WATCH_MODULES),
    getOwnPropertyDescriptor: (target, name) =>
      hidden.has(name)
        ? { get: () => get(target, name), enumerable: true, configurable: true }
        : Reflect.getOwnPropertyDescriptor(target, name),
    set(target, name, value) {
      if (hidden.delete(name)) seen.add(String(name));
      return Reflect.set(target, name, value);
    },
    deleteProperty(target, name) {
      if (hidden.delete(name)) seen.add(String(name));
      return Reflect.deleteProperty(target, name);
    },
  });
  // It reads the variable past `process.env`.
  const { tmpdir } = os;
  os.tmpdir = () => {
    if (hidden.has("TMPDIR")) get(variables, "TMPDIR");
    return tmpdir();
  };
  syncBuiltinESMExports();
}
