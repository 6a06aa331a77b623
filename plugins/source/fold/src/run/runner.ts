import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ChantError } from "chant-host/plugin";
import type { ProcessResult } from "chant-host/plugin";
import type { Birth } from "../evaluate/scope.ts";
import { Checkout } from "../revision/checkout.ts";
import type { Session } from "../session.ts";
import { judgeAccesses, requireSamePackages } from "./accesses.ts";
import { accessesIn, answerIn, printedLines } from "./answers.ts";
import { requireSameElsewhere } from "./elsewhere.ts";
import { errorOf } from "./failures.ts";
import { canReadFiles, placed } from "./placing.ts";
import type { Placing } from "./placing.ts";
import { ProgramBuilder } from "./program.ts";
import type { Job, Outcome } from "./protocol.ts";
import { RevisionCopy } from "./revision-copy.ts";
import { confine } from "./sandbox.ts";
import type { CommandLine } from "./sandbox.ts";
import { Supplier } from "./supplying.ts";
import { judgeReads, localeOf, variablesFor } from "./variables.ts";
import { decode } from "./wire.ts";

const SANDBOX_SECONDS = 60;
const MAX_ANSWER_BYTES = 400 * 1024 * 1024;
const NODE_FLAGS = ["--experimental-vm-modules", "--disable-warning=ExperimentalWarning"];

const unchanged = (text: string): string => text;

function stopped(entry: string, { failure, exitCode }: ProcessResult): ChantError {
  const how = failure === "timed-out" ? `took over ${SANDBOX_SECONDS} s` : `stopped (${failure ?? exitCode})`;
  return new ChantError("source-failed", `the process that runs sources ${how}`, {
    location: { file: entry, line: 1, column: 1 },
    remedy: "Look for an endless loop or a huge value in the files that run.",
  });
}

/** A link by that name could lead anywhere. */
function holdsPackages(path: string): boolean {
  return existsSync(path) && basename(realpathSync(path)) === "node_modules";
}

/** Runs sources in one child process. */
export class Runner {
  readonly program: ProgramBuilder;
  readonly #session: Session;
  #births: Outcome["births"] = [];

  constructor(session: Session) {
    this.#session = session;
    this.program = new ProgramBuilder(session);
  }

  /** Gives each entry's exports, each call's outcome, or the driver's result. */
  async run(entries: readonly string[], task: Pick<Job, "call" | "driver"> = {}): Promise<unknown[]> {
    const { plugin, files, libraries, options } = this.#session;
    const { program } = this;
    await program.add(entries);
    const job: Job = {
      files: [...program.files],
      libraries: [...program.libraries],
      inputs: libraries.inputs,
      entries,
      variables: variablesFor(this.#session),
      watchesAccesses:
        Boolean(options.likeTrusted ?? options.failOnRefusal) || files.tree instanceof Checkout,
      ...task,
    };
    const { commit } = files.tree;
    const result = await (commit === null ? this.#startHere(job) : this.#startAt(commit, job));

    for (const line of printedLines(result)) options.onOutput?.(line);
    const answer = answerIn(result);
    if (!answer) throw stopped(entries[0] as string, result);
    await judgeReads(this.#session, job, program, answer.reads ?? []);
    if ("failure" in answer) throw await errorOf(answer.failure, program, plugin.json);
    const { results, births } = decode(answer.wire) as Outcome;
    this.#births = births;
    return results;
  }

  /** The resources of the last run, if any was left unexported. */
  async births(): Promise<Birth[]> {
    const births: Birth[] = [];
    for (const { node, stack } of this.#births) {
      const location = await this.program.locateFrame(stack);
      const source = location && this.program.sources.get(location.file);
      if (source) births.push({ node, source, offset: source.offsetOf(location) });
    }
    return births;
  }

  async #startHere(job: Job): Promise<ProcessResult> {
    const result = await this.#start(job, unchanged);
    await this.#judge(job, result, unchanged, unchanged);
    return result;
  }

  async #judge(
    job: Job,
    result: ProcessResult,
    place: Placing,
    restore: (text: string) => string,
  ): Promise<void> {
    if (job.watchesAccesses)
      await judgeAccesses(accessesIn(result), this.#readable(job, place), this.program, restore);
  }

  /** Runs a job among its revision's files, with nothing of the working tree but the installed packages. */
  async #startAt(commit: string, given: Job): Promise<ProcessResult> {
    const { plugin, files, options } = this.#session;
    const { tree } = files;
    const repository = plugin.git.open(tree.root);
    const copy = new RevisionCopy(repository);
    const place: Placing = (path) => {
      const file = files.normalise(".", path);
      const isInstalled = [file, `${file}/`].some((one) => files.treeOf(one).commit === null);
      return isInstalled ? path : copy.pathOf(path);
    };
    const job = placed(given, place);
    const supplier = tree instanceof Checkout ? new Supplier(tree, copy, this.program) : null;
    const fillCopy = async (): Promise<void> => {
      await copy.checkOut(tree instanceof Checkout ? tree.parts : [{ repository, commit }]);
      for (const directory of this.#installs(this.#importers())) copy.linkPackages(directory);
      await supplier?.prepare();
    };
    try {
      if (canReadFiles(job)) await fillCopy();
      for (const directory of [files.absolute(options.projectDir), this.#startingDirectory()])
        mkdirSync(place(directory), { recursive: true });

      let result = await this.#start(job, place);
      // A lexicon may read a file on a source's behalf.
      if (!canReadFiles(job) && supplier?.isNeededFor(accessesIn(result))) {
        await fillCopy();
        result = await this.#start(job, place);
      }
      while (await supplier?.supply(accessesIn(result))) result = await this.#start(job, place);
      const restore = (text: string): string => copy.restorePaths(text);
      await this.#judge(job, result, place, restore);
      if (tree instanceof Checkout) {
        await requireSamePackages(tree, accessesIn(result), restore);
        await requireSameElsewhere(given, copy, result, () => this.#start(placed(given, place), place));
      }
      return { ...result, stdout: restore(result.stdout), stderr: restore(result.stderr) };
    } finally {
      copy.remove();
    }
  }

  async #start(job: Job, place: Placing): Promise<ProcessResult> {
    const { plugin, options } = this.#session;
    const sandboxed = options.run !== "trusted";
    const node: CommandLine = [
      process.execPath,
      ...NODE_FLAGS,
      await plugin.moduleFile("./src/run/child.ts"),
    ];
    const [command, ...args] = sandboxed
      ? await confine(plugin, node, this.#readable(job, place), (line) => options.onOutput?.(line))
      : node;
    return plugin.processes.run(command, args, {
      input: JSON.stringify(job),
      cwd: place(this.#startingDirectory()),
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

  #startingDirectory(): string {
    const { plugin, files, options } = this.#session;
    return options.run === "trusted" || options.likeTrusted ? plugin.cwd : files.absolute(options.projectDir);
  }

  /** The directories of the project and of the packages that it imports. */
  #importers(): string[] {
    const { files, resolver, options } = this.#session;
    const others = options.likeTrusted ? [".", ...[...this.program.files.keys()].map(dirname)] : [];
    const own = new Set([options.projectDir, ...resolver.packageDirs, ...others]);
    return [...own].map((path) => files.absolute(path));
  }

  /** The node_modules at and above some directories. */
  #installs(directories: readonly string[]): string[] {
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
      ...this.#installs([...importers, ...lexicons]),
      ...["dist", "plugins", "package.json"].map((path) => join(plugin.host.directory, path)),
      ...sources.flatMap(({ reads = [] }) => reads),
      ...(driver ? [dirname(driver.entry)] : []),
    ];
  }
}
