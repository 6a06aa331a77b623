import { groupBy } from "@chant-host/lib/collections";
import { splitCommand } from "@chant-host/lib/shell-words";
import type { SplitCommand } from "@chant-host/lib/shell-words";
import type { Member } from "chant-host/plugin";
import type { Target } from "../targets.ts";

/** One distinct command of a member, with every file that it writes. */
export interface Job {
  readonly member: Member;
  readonly command: string;
  readonly words: readonly string[];
  /** Why it may not run. */
  readonly refusal: string | null;
  readonly targets: readonly Target[];
}

function refusalOf({ words, unclosedQuote, shellSyntax }: SplitCommand): string | null {
  if (unclosedQuote) return `its ${unclosedQuote} is never closed`;
  if (shellSyntax)
    return `it uses ${shellSyntax}, and no shell runs it. Quote that, or move the line into a script`;
  return words[0] ? null : "it names no program";
}

export function jobsOf(targets: readonly Target[]): Job[] {
  const groups = groupBy(targets, ({ member, file }) =>
    JSON.stringify([member.name, splitCommand(file.generator)]),
  );
  return [...groups.values()].map((group) => {
    const { member, file } = group[0] as Target;
    const split = splitCommand(file.generator);
    return { member, command: file.generator, words: split.words, refusal: refusalOf(split), targets: group };
  });
}
