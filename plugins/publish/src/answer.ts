import { parseExactly, parseJson } from "@chant-host/lib/json-text";
import type { JsonObject, Validator } from "chant-host/plugin";
import type { PublishAnswer, PublishRequest } from "../contract.ts";

/** Only such a line can be a JSON object, so a long log is not parsed line by line. */
const OPENS_AN_OBJECT = /^\s*\{\s*["}]/;

export type Printed =
  | { readonly answer: JsonObject; readonly problem?: never }
  | { readonly answer?: never; readonly problem: string };

/** The last line of stdout that is a JSON object. */
export function printedAnswer(stdout: string): Printed {
  const isObject = (line: string): boolean =>
    OPENS_AN_OBJECT.test(line) && parseJson(line.trim()) !== undefined;
  const line = stdout.split("\n").findLast(isObject)?.trim();
  if (line === undefined) return { problem: "no line of its stdout is a JSON object" };
  const { value, problem } = parseExactly(line);
  return problem === null ? { answer: value as JsonObject } : { problem };
}

export function answerProblem(
  printed: JsonObject,
  { action, dryRun }: PublishRequest,
  validate: Validator,
): string | undefined {
  const [malformed] = validate(printed);
  if (malformed || dryRun) return malformed?.message;
  const { commit, records } = printed as object as PublishAnswer;
  if (!commit) return 'it has no "commit"';
  return action === "records" && !records?.length ? 'it lists no "records"' : undefined;
}
