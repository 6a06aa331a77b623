/** A source may catch a refusal and go on. So what it reaches for is noted before the sandbox answers. */
import childProcess from "node:child_process";
import fs from "node:fs";
import Module, { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { isAbsolute, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import workerThreads from "node:worker_threads";
import { networkCalls } from "./child-network.ts";
import { WATCH_MODULES } from "./protocol.ts";
import type { Access, Reach } from "./protocol.ts";

type Callable = (...args: unknown[]) => unknown;
/** What a call with these arguments reaches for, if anything. */
type Describe = (...args: unknown[]) => Reach | null;

const LISTS = /^(readdir|opendir)/;
const READS = /^(access|exists|l?stat|readFile|readlink|realpath|open|createReadStream|(un)?watch|glob)/;
const OPENS = /^open(Sync)?$/;
const READ_FLAGS = new Set<unknown>([undefined, null, "r", "rs", "sr"]);
const WRITE_BITS = fs.constants.O_WRONLY | fs.constants.O_RDWR;

/** Null for a descriptor, whose opening was noted. */
function pathOf(given: unknown): string | null {
  if (given instanceof URL) return given.protocol === "file:" ? fileURLToPath(given) : null;
  return typeof given === "string" || Buffer.isBuffer(given) ? resolve(String(given)) : null;
}

function opensToWrite(flags: unknown): boolean {
  if (typeof flags === "number") return (flags & WRITE_BITS) !== 0;
  return typeof flags !== "function" && !READ_FLAGS.has(flags);
}

function fileCall(name: string): Describe {
  return (given, options) => {
    const path = pathOf(given);
    if (path === null) return null;
    if (LISTS.test(name)) return { kind: "list", path, recursive: Boolean(Object(options).recursive) };
    const isRead = READS.test(name) && !(OPENS.test(name) && opensToWrite(options));
    return isRead ? { kind: "read", path } : { kind: "act", what: "write a file" };
  };
}

function act(what: string): Describe {
  return () => ({ kind: "act", what });
}

function functionsOf(module: object): string[] {
  return Object.keys(module).filter((name) => /^[a-z]/.test(name));
}

class Watcher {
  readonly #seen = new Set<string>();

  constructor(readonly accesses: Access[]) {}

  calls(owner: object, names: readonly string[], describe: Describe): void {
    const note = (args: unknown[]): void => this.#note(describe(...args));
    this.#wrap(owner, names, {
      apply(target, self, args) {
        note(args);
        return Reflect.apply(target, self, args);
      },
      construct(target, args, subclass) {
        note(args);
        return Reflect.construct(target, args, subclass) as object;
      },
    });
  }

  failures(owner: object, names: readonly string[], describe: Describe): void {
    this.#wrap(owner, names, {
      apply: (target, self, args) => {
        try {
          return Reflect.apply(target, self, args);
        } catch (thrown) {
          this.#note(describe(...args));
          throw thrown;
        }
      },
    });
  }

  /** The hooks of `import()` need a worker, which the sandbox refuses. But Node tells `node --watch` of each module. */
  async modules(): Promise<void> {
    process.env[WATCH_MODULES] = "1";
    process.send = (report: Record<string, (string | undefined)[] | undefined>): boolean => {
      // It also reports Node's own modules, with no path.
      const names = [report["watch:import"], report["watch:require"]].flat();
      for (const name of names) {
        const path = name?.startsWith("file:") ? fileURLToPath(name) : name;
        if (path && isAbsolute(path)) this.#note({ kind: "module", path });
      }
      return true;
    };
    const absent = `${process.argv[1]}.absent`;
    await import(pathToFileURL(absent).href).catch(() => null);
    if (!this.accesses.splice(0).some((access) => "path" in access && access.path === absent))
      throw new Error(`Node ${process.version} does not tell which modules it looks for`);
  }

  /** A proxy keeps the function's own members, such as the form that `promisify` takes. */
  #wrap(owner: object, names: readonly string[], handler: ProxyHandler<Callable>): void {
    for (const name of names) {
      const original: unknown = Reflect.get(owner, name);
      if (typeof original === "function") Reflect.set(owner, name, new Proxy(original as Callable, handler));
    }
  }

  #note(reach: Reach | null): void {
    const key = JSON.stringify(reach);
    if (!reach || this.#seen.has(key)) return;
    this.#seen.add(key);
    this.accesses.push({ ...reach, stack: new Error().stack ?? "" });
  }
}

/** From now on, adds the first of each access to a list. */
export async function watchAccesses(accesses: Access[]): Promise<void> {
  const watcher = new Watcher(accesses);
  await watcher.modules();
  watcher.calls(fs.realpathSync, ["native"], fileCall("realpath"));
  watcher.calls(fs.realpath, ["native"], fileCall("realpath"));
  for (const module of [fs, fs.promises])
    for (const name of functionsOf(module)) watcher.calls(module, [name], fileCall(name));
  watcher.calls(process, ["chdir", "loadEnvFile"], (path = ".env") => fileCall("open")(path));
  watcher.failures(Module, ["_resolveFilename"], (request, parent) => ({
    kind: "require",
    request: String(request),
    from: String(Object(parent).filename),
  }));

  const starting = act("start a process");
  watcher.calls(childProcess, functionsOf(childProcess), starting);
  watcher.calls(childProcess.ChildProcess.prototype, ["spawn"], starting);
  watcher.calls(workerThreads, ["Worker"], act("start a worker"));
  watcher.calls(process, ["dlopen"], act("load a native addon"));
  watcher.failures(os, ["homedir", "userInfo"], act("look up the user"));

  const connecting = act("use the network");
  watcher.calls(os, ["networkInterfaces"], connecting);
  for (const [owner, names] of networkCalls()) watcher.calls(owner, names, connecting);
  syncBuiltinESMExports();
}
