import { syncBuiltinESMExports } from "node:module";
import type { VariableRead } from "./protocol.ts";

/** Node reads some for itself, as when it picks colours for the console. */
const BY_NODE = /^.*\n\s*at (?:.* \()?node:/;

/** Sets these variables, and from then on adds the first read of every other to a list. */
export function watchVariables(given: Readonly<Record<string, string>>, reads: VariableRead[]): void {
  // Bubblewrap sets it, and a listing would then seem to ask for the host's.
  delete process.env.PWD;
  const variables = Object.assign(process.env, given);
  const seen = new Set<string | null>(Object.keys(given));
  const watching = <Args extends [NodeJS.ProcessEnv, ...unknown[]], Result>(
    read: (...args: Args) => Result,
  ) =>
    function trap(...args: Args): Result {
      const name = (args[1] ?? null) as string | symbol | null;
      if (typeof name === "symbol" || seen.has(name)) return read(...args);
      const site = { stack: "" };
      Error.captureStackTrace(site, trap);
      if (!BY_NODE.test(site.stack)) {
        seen.add(name);
        reads.push({ name, stack: site.stack });
      }
      return read(...args);
    };
  process.env = new Proxy(variables, {
    get: watching((target, name: string) => target[name]),
    has: watching((target, name: string) => name in target),
    getOwnPropertyDescriptor: watching((target, name: string) =>
      Object.getOwnPropertyDescriptor(target, name),
    ),
    ownKeys: watching((target) => Reflect.ownKeys(target)),
    set: (target, name, value) => Reflect.set(target, name, value),
  });
  syncBuiltinESMExports();
}
