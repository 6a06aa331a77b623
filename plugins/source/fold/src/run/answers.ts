/** Reads what the child printed. */
import type { ProcessResult } from "chant-host/plugin";
import { ANSWER_MARK } from "./protocol.ts";
import type { Access, Answer } from "./protocol.ts";

export function answerIn({ stdout, failure }: ProcessResult): Answer | null {
  const mark = stdout.lastIndexOf(ANSWER_MARK);
  if (mark < 0 || failure) return null;
  const start = mark + ANSWER_MARK.length;
  return JSON.parse(stdout.slice(start, stdout.indexOf("\n", start))) as Answer;
}

export function accessesIn(result: ProcessResult): readonly Access[] {
  return answerIn(result)?.accesses ?? [];
}

export function printedLines({ stdout, stderr }: ProcessResult): string[] {
  const mark = stdout.lastIndexOf(ANSWER_MARK);
  const lines = [mark < 0 ? stdout : stdout.slice(0, mark), stderr].flatMap((text) => text.split("\n"));
  return lines.filter((line) => line !== "");
}
