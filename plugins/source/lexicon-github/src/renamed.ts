/** Names that were respelt, and that something still spells the old way where it can't be rewritten. */
import type { Complaint, Cursor } from "chant-host/lexicon-kit";
import { kebabCase } from "chant-host/lexicon-kit";
import { expressionsAt } from "./expression-text.ts";

type Fault = readonly [at: Cursor, complaint: Complaint];

const ALL_NEEDS = /\btoJSON\(\s*needs\s*\)/i;
const CAMEL_OR_SNAKE = /(?<![\w-])[A-Za-z][a-z\d]*(?:[A-Z_][A-Za-z\d]*)+(?![\w-])/g;
const LOCAL_WORKFLOW = /^\.\/\.\w+\/workflows\/([^/]+)$/;

/** A job that is handed all of `needs` looks its jobs up by their ids, in a script or an action's input. */
export function* staleJobIds(workflow: Cursor): Generator<Fault> {
  for (const job of workflow.at("jobs").members()) {
    const texts = job.strings();
    if (!texts.some((text) => expressionsAt(text).some((expression) => ALL_NEEDS.test(expression)))) continue;
    const needed = job
      .at("needs")
      .strings()
      .map(({ text }) => text);
    for (const place of texts.filter(({ key }) => key !== "name")) {
      const words = place.text.match(CAMEL_OR_SNAKE) ?? [];
      const old = words.find(
        (word) => !needed.includes(word) && needed.includes(kebabCase(word)) && word !== word.toUpperCase(),
      );
      if (old === undefined) continue;
      const message = `"${old}" is not among this job's needs, since that job's id is "${kebabCase(old)}"`;
      yield [
        place,
        { code: "reference-invalid", message, remedy: `Give that job id: "${old}", or write its id here.` },
      ];
    }
  }
}

function stemOf(file: string): string {
  return kebabCase(file.replace(/\.ya?ml$/, "")).replaceAll("_", "-");
}

/** A call of a workflow that this build writes under another spelling. */
export function* staleWorkflowCalls(workflow: Cursor, files: readonly string[]): Generator<Fault> {
  for (const job of workflow.at("jobs").members()) {
    const [, called] = LOCAL_WORKFLOW.exec(job.at("uses").text) ?? [];
    const written =
      called && !files.includes(called) && files.find((file) => stemOf(file) === stemOf(called));
    if (!written) continue;
    const message = `that workflow is written to ${written}`;
    yield [
      job.at("uses"),
      { code: "reference-invalid", message, remedy: `Give it file: "${called}", or call that file.` },
    ];
  }
}
