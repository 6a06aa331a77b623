import type { Repository } from "chant-host/plugin";
import { oneLine } from "chant-host/plugin-kit";
import { localRefs } from "chant-host/plugin-kit/git";
import type { Refs } from "chant-host/plugin-kit/git";
import type { CheckRun } from "../../contract.ts";
import type { Judgement } from "../verdict.ts";
import { timestamp } from "./history.ts";

export const TAGS = "refs/tags/";
const VERDICT_TAG = /^refs\/tags\/ci\/(green|revoked)\/[0-9a-f]{40,64}$/;

export interface Tag {
  readonly name: string;
  readonly commit: string;
  readonly message: string;
}

export function tagName(kind: "green" | "revoked", commit: string): string {
  return `ci/${kind}/${commit}`;
}

/** The green and revoked tags, by name. */
export function tagsAmong(refs: Refs): Refs {
  const tags = [...refs].filter(([ref]) => VERDICT_TAG.test(ref));
  return new Map(tags.map(([ref, id]) => [ref.slice(TAGS.length), id]));
}

export async function listTags(repository: Repository): Promise<Refs> {
  return tagsAmong(await localRefs(repository, `${TAGS}ci/`));
}

function summaryOf({ name, id, conclusion, url }: CheckRun): CheckRun {
  return { name, id, conclusion, url };
}

function annotate(
  kind: "green" | "revoked",
  commit: string,
  branch: string,
  subject: string,
  facts: object,
): Tag {
  const body = { schema: 1, tag: kind, commit, branch, at: timestamp(new Date()), ...facts };
  // Readers parse from the first brace, and a run's name may hold one.
  const safeSubject = oneLine(subject).replaceAll("{", "(").replaceAll("}", ")");
  return {
    name: tagName(kind, commit),
    commit,
    message: `ci: ${safeSubject}\n\n${JSON.stringify(body, null, 2)}\n`,
  };
}

/** The tag that a commit's verdict calls for, if it lacks it. A failure that was never green gets none. */
export function dueTag(commit: string, branch: string, judgement: Judgement, isGreen: boolean): Tag | null {
  const required = judgement.phases.filter((phase) => phase.required);
  if (!isGreen) {
    if (judgement.verdict !== "pass") return null;
    const subject = `every required phase passed (${required.map(({ name }) => name).join(", ")})`;
    const phases = Object.fromEntries(required.map(({ name, runs }) => [name, runs.map(summaryOf)]));
    return annotate("green", commit, branch, subject, { phases });
  }
  const phase = required.find(({ verdict }) => verdict === "fail");
  const run = phase?.runs.find(({ verdict }) => verdict === "fail");
  if (!phase || !run) return null;
  const subject = `phase ${phase.name} failed in ${run.name} (${run.conclusion})`;
  return annotate("revoked", commit, branch, subject, { phase: phase.name, run: summaryOf(run) });
}
