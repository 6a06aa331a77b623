import { ChantError } from "chant-host/plugin";
import type { ProcessResult } from "chant-host/plugin";
import type { Assigned } from "../../contract.ts";
import type { Birth } from "../evaluate/scope.ts";
import { Checkout } from "../revision/checkout.ts";
import type { Session } from "../session.ts";
import { answerIn, printedLines } from "./answers.ts";
import { runAtRevision } from "./at-revision.ts";
import { errorOf } from "./failures.ts";
import { Launcher, SANDBOX_SECONDS } from "./launcher.ts";
import { ProgramBuilder } from "./program.ts";
import type { Job, Outcome } from "./protocol.ts";
import { judgeReads, variablesFor } from "./variables.ts";
import { decode } from "./wire.ts";

function stopped(entry: string, { failure, exitCode }: ProcessResult): ChantError {
  const how = failure === "timed-out" ? `took over ${SANDBOX_SECONDS} s` : `stopped (${failure ?? exitCode})`;
  return new ChantError("source-failed", `the process that runs sources ${how}`, {
    location: { file: entry, line: 1, column: 1 },
    remedy: "Look for an endless loop or a huge value in the files that run.",
  });
}

/** Runs sources in one child process. */
export class Runner {
  readonly program: ProgramBuilder;
  /** The variables that the last run set. */
  assigned: Assigned = {};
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
    await program.add(options.prelude ? [options.prelude.file, ...entries] : entries);
    const job: Job = {
      files: [...program.files],
      libraries: [...program.libraries],
      inputs: libraries.inputs,
      entries,
      variables: variablesFor(this.#session),
      prelude: options.prelude,
      watchesAccesses:
        Boolean(options.likeTrusted ?? options.failOnRefusal) || files.tree instanceof Checkout,
      ...task,
    };
    const { commit } = files.tree;
    const result = await (commit === null
      ? this.#runHere(job)
      : runAtRevision(this.#session, program, commit, job));

    for (const line of printedLines(result)) options.onOutput?.(line);
    const answer = answerIn(result);
    if (!answer) throw stopped(entries[0] as string, result);
    await judgeReads(this.#session, job, program, answer.reads ?? []);
    const isBlind = options.run !== "trusted" && !job.variables;
    if ("failure" in answer) throw await errorOf(answer.failure, program, plugin.json, isBlind);
    const { results, births } = decode(answer.wire) as Outcome;
    this.#births = births;
    this.assigned = answer.assigned ?? {};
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

  async #runHere(job: Job): Promise<ProcessResult> {
    const launcher = new Launcher(this.#session, this.program);
    const result = await launcher.start(job);
    await launcher.judge(job, result);
    return result;
  }
}
