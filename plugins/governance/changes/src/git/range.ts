import type { GitHistory } from "chant-host/contracts/history";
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

/** Its rules are those of `start`, not of the merge base, which a branch can choose. */
export async function resolveRange(repository: GitHistory, spec: string): Promise<Range> {
  const { start, base, head } = await repository.range(spec);
  return { spec, start, base, head, commits: [`${start}..${head}`], isStaged: false };
}
