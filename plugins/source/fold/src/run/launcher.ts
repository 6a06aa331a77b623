/** Starts the process that runs a job, and knows what it may reach. */
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ProcessResult } from "chant-host/plugin";
import type { Session } from "../session.ts";
import { judgeAccesses } from "./accesses.ts";
import { accessesIn } from "./answers.ts";
import type { Placing } from "./placing.ts";
import type { ProgramBuilder } from "./program.ts";
import type { Job } from "./protocol.ts";
import { confine } from "./sandbox.ts";
import type { CommandLine } from "./sandbox.ts";
import { localeOf } from "./variables.ts";

export const SANDBOX_SECONDS = 60;
const MAX_ANSWER_BYTES = 400 * 1024 * 1024;
const NODE_FLAGS = ["--experimental-vm-modules", "--disable-warning=ExperimentalWarning"];

const unchanged = (text: string): string => text;

/** A link by that name could lead anywhere. */
function holdsPackages(path: string): boolean {
  return existsSync(path) && basename(realpathSync(path)) === "node_modules";
}

export class Launcher {
  readonly #session: Session;
  readonly #program: ProgramBuilder;

  constructor(session: Session, program: ProgramBuilder) {
    this.#session = session;
    this.#program = program;
  }

  /** Fails if the sources reached for what the sandbox refuses. */
  async judge(
    job: Job,
    result: ProcessResult,
    place: Placing = unchanged,
    restore = unchanged,
  ): Promise<void> {
    if (job.watchesAccesses)
      await judgeAccesses(accessesIn(result), this.#readable(job, place), this.#program, restore);
  }

  /** The node_modules that the sources can import from. */
  installs(): string[] {
    return this.#installsAbove(this.#importers());
  }

  async start(job: Job, place: Placing = unchanged): Promise<ProcessResult> {
    const { plugin, options } = this.#session;
    const sandboxed = options.run !== "trusted";
    const cwd = place(this.startingDirectory());
    const node: CommandLine = [
      process.execPath,
      ...NODE_FLAGS,
      await plugin.moduleFile("./src/run/child.ts"),
    ];
    const [command, ...args] = sandboxed
      ? await confine(plugin, node, { cwd, readable: this.#readable(job, place) }, (line) =>
          options.onOutput?.(line),
        )
      : node;
    return plugin.processes.run(command, args, {
      input: JSON.stringify(job),
      cwd,
      inheritEnv: !sandboxed,
      // The path is only for finding bubblewrap, which doesn't pass it on.
      env: {
        PATH: command === "bwrap" || !sandboxed ? plugin.env.PATH : undefined,
        CHANT_ENV: job.inputs.environment,
        ...localeOf(plugin),
      },
      timeoutMs: sandboxed ? SANDBOX_SECONDS * 1000 : undefined,
      maxOutputBytes: MAX_ANSWER_BYTES,
      signal: options.signal,
    });
  }

  startingDirectory(): string {
    const { plugin, files, options } = this.#session;
    const isAsTrusted = options.run === "trusted" || options.likeTrusted;
    return options.cwd ?? (isAsTrusted ? plugin.cwd : files.absolute(options.projectDir));
  }

  /** The directories of the project and of the packages that it imports. */
  #importers(): string[] {
    const { files, resolver, options } = this.#session;
    const others = options.likeTrusted ? [".", ...[...this.#program.files.keys()].map(dirname)] : [];
    const own = new Set([options.projectDir, ...resolver.packageDirs, ...others]);
    return [...own].map((path) => files.absolute(path));
  }

  /** The node_modules at and above some directories. */
  #installsAbove(directories: readonly string[]): string[] {
    const { files } = this.#session;
    const above = new Set(directories.flatMap((directory) => [...files.upwards(directory)]));
    return [...above].map((path) => files.absolute(join(path, "node_modules"))).filter(holdsPackages);
  }

  /** The project, the packages it can import, and our own code. */
  #readable({ libraries, driver }: Job, place: Placing): string[] {
    const { plugin } = this.#session;
    const sources = libraries.flatMap(([, library]) => library.sources);
    const lexicons = sources.map(({ entry }) => dirname(entry));
    const importers = this.#importers();
    return [
      ...importers.map(place),
      ...lexicons,
      ...this.#installsAbove([...importers, ...lexicons]),
      ...["dist", "plugins", "package.json"].map((path) => join(plugin.host.directory, path)),
      ...sources.flatMap(({ reads = [] }) => reads),
      ...(driver ? [dirname(driver.entry)] : []),
    ];
  }
}
