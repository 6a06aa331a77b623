/** The process that runs sources. It reads a job from stdin, and ends its stdout with the answer. */
import { writeSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { messageOf } from "chant-host/plugin";
import type { Assigned, Entity, Props } from "../../contract.ts";
import { throwOnMissingMembers } from "../authoring/closed.ts";
import { SourceFault } from "../authoring/fault.ts";
import { mentioned, objectsWithin } from "../authoring/reach.ts";
import { SymbolicValue, watchBirths } from "../authoring/values.ts";
import { refuseEncoded, sealEncoders } from "./child-encoders.ts";
import { runPrelude } from "./child-prelude.ts";
import { installSeals } from "./child-seals.ts";
import { prepareVariables } from "./child-variables.ts";
import { Linker } from "./linker.ts";
import { ANSWER_MARK } from "./protocol.ts";
import type { Access, Answer, CallOutcome, CallRequest, Job, Outcome, VariableRead } from "./protocol.ts";
import { encode } from "./wire.ts";

const write = process.stdout.write.bind(process.stdout);
const births = new Map<Entity["node"], Error>();
const reads: VariableRead[] = [];
const accesses: Access[] = [];
let assignedSoFar = (): Assigned => ({});
let entry = "";
let answered = false;

function failure(thrown: unknown): Answer {
  const stack = String((thrown as Error | null)?.stack ?? "");
  const fault = thrown instanceof SourceFault ? thrown.detail : undefined;
  return { failure: { entry, message: messageOf(thrown), stack, fault } };
}

function printed(content: Answer): string {
  return `${ANSWER_MARK}${JSON.stringify({ ...content, reads, accesses, assigned: assignedSoFar() })}\n`;
}

function answer(content: Answer): void {
  if (answered) return;
  answered = true;
  // Timers that the sources left behind must not keep the build waiting.
  write(printed(content), () => process.exit(0));
}

async function callOnce(callee: unknown, { args, helpers, answers }: CallRequest): Promise<CallOutcome> {
  const questions = new Set<string>();
  const helper = (name: string) => {
    return (...helperArgs: unknown[]): unknown => {
      const question = JSON.stringify([name, ...helperArgs]);
      if (Object.hasOwn(answers, question)) return answers[question]?.value;
      questions.add(question);
      throw new Error("the answer is not known yet");
    };
  };
  const extra = helpers.length > 0 ? [Object.fromEntries(helpers.map((name) => [name, helper(name)]))] : [];
  try {
    const result: unknown = await (callee as (...all: unknown[]) => unknown)(...args, ...extra);
    if (questions.size === 0) return { result };
  } catch (thrown) {
    if (questions.size === 0) throw thrown;
  }
  return { questions: [...questions] };
}

async function perform(job: Job): Promise<unknown[]> {
  if ("permission" in process) (await import("./child-network.ts")).refuseNetwork();
  if (job.watchesAccesses) {
    const { watchAccesses } = await import("./child-accesses.ts");
    await watchAccesses(accesses);
  }
  assignedSoFar = prepareVariables(job, reads);
  const linker = new Linker(job);
  if (job.prelude) {
    entry = job.prelude.file;
    await runPrelude(linker, job.prelude);
    // Those were judged in its first run.
    reads.length = 0;
  }
  const exports: Props[] = [];
  for (entry of job.entries) exports.push(await linker.run(entry));
  // A check that is not awaited rejects once this turn is over.
  await setImmediate();
  if (process.exitCode) throw new Error(`it set the exit code to ${process.exitCode}`);
  if (job.driver) {
    const driver = (await import(pathToFileURL(job.driver.entry).href)) as {
      default(...args: unknown[]): unknown;
    };
    return [await driver.default(exports, job.driver.input)];
  }
  if (!job.call) return exports;

  const callee = exports[0]?.[job.call.name];
  if (typeof callee !== "function") throw new TypeError(`it exports no function "${job.call.name}"`);
  const outcomes: CallOutcome[] = [];
  for (const call of job.call.calls) outcomes.push(await callOnce(callee, call));
  return outcomes;
}

function outcomeOf(results: unknown[]): Outcome {
  refuseEncoded(births);
  const reached = new Set(objectsWithin(results, mentioned));
  const isAnyLost = [...births.keys()].some((node) => !reached.has(node));
  return { results, births: isAnyLost ? [...births].map(([node, { stack = "" }]) => ({ node, stack })) : [] };
}

throwOnMissingMembers(SymbolicValue.prototype);
installSeals();
sealEncoders();
// A fault is placed at the first frame of the project, which may lie below many of a composite.
Error.stackTraceLimit = 50;
watchBirths((node) => births.set(node, new Error()));
process.on("uncaughtException", (thrown) => answer(failure(thrown)));
process.on("exit", () => {
  const cause = new Error("it ended the process, or awaited something that never settles");
  if (!answered) writeSync(1, printed(failure(cause)));
});

text(process.stdin)
  .then((input) => perform(JSON.parse(input) as Job))
  .then((results) => answer({ wire: encode(outcomeOf(results)) }))
  .catch((thrown: unknown) => answer(failure(thrown)));
