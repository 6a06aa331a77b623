import { ChantError } from "chant-host/plugin";
import type { Repository } from "chant-host/plugin";
import type { ChangesDocument } from "../../contract.ts";

export interface Range {
  /** As the user gave it. */
  readonly spec: string;
  /** The revision before the dots, which the staged changes lack. */
  readonly start?: string;
  /** Where the diff starts, and ends. */
  readonly base: string;
  readonly head: string;
  /** The arguments that make `git log` list its commits. */
  readonly commits: readonly string[];
  /** The head is a commit that was made from the index, and belongs to no branch. */
  readonly isStaged: boolean;
}

/** The range as documents show it. */
export function describeRange({ spec, base, head, isStaged }: Range): ChangesDocument["range"] {
  return { spec, base, head: isStaged ? null : head };
}

export function shallowError(spec: string): ChantError {
  return new ChantError("revision-unknown", `this shallow clone lacks part of the history of ${spec}`, {
    remedy: "Run `git fetch --unshallow`, or check out with fetch-depth: 0.",
  });
}

async function mergeBase(repository: Repository, spec: string, start: string, head: string): Promise<string> {
  const { exitCode, stdout } = await repository.attempt(["merge-base", start, head]);
  if (exitCode === 0) return stdout.toString().trim();
  if (await repository.isShallow()) throw shallowError(spec);
  throw new ChantError("revision-unknown", `the two ends of ${spec} have no commit in common`, {
    remedy: "Give two revisions of one history.",
  });
}

/** Reads `A..B`, `A...B` or `A`. The rules are always A's, since a branch chooses its own merge base. */
export async function resolveRange(repository: Repository, spec: string): Promise<Range> {
  const [, first = spec, dots, second] = /^(.*?)(\.{2,3})(.*)$/s.exec(spec) ?? [];
  if (first === "" || first.startsWith("-")) {
    throw new ChantError("revision-unknown", `${JSON.stringify(spec)} does not start with a revision`, {
      remedy: "Give a range such as origin/main..HEAD.",
    });
  }
  const [start, head] = await Promise.all([repository.resolve(first), repository.resolve(second || "HEAD")]);
  const base = dots === "..." ? await mergeBase(repository, spec, start, head) : start;
  return { spec, start, base, head, commits: [`${start}..${head}`], isStaged: false };
}
