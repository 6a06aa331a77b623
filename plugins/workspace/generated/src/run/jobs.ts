import { join } from "node:path";
import { isChantError } from "chant-host/plugin";
import type { Awaitable, Member, Plugin, Workspace } from "chant-host/plugin";
import { groupBy, splitCommand } from "chant-host/plugin-kit";
import type { SplitCommand } from "chant-host/plugin-kit";
import { filesOf } from "../targets.ts";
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

/** Why the workspace's generators may not run or write at these absolute paths. */
export async function nestedRefusal(
  { writer }: Plugin,
  workspace: Workspace,
  paths: () => Awaitable<readonly string[]>,
): Promise<string | null> {
  if (workspace.members.every(({ kind }) => kind !== "workspace")) return null;
  try {
    for (const path of await paths()) await writer.refuseNested(path);
    return null;
  } catch (error) {
    if (!isChantError(error, "nested-workspace")) throw error;
    return `${error.message}. Generate it from that workspace's declaration`;
  }
}

export async function jobsOf(
  plugin: Plugin,
  workspace: Workspace,
  targets: readonly Target[],
): Promise<Job[]> {
  const groups = groupBy(targets, ({ member, file }) =>
    JSON.stringify([member.name, splitCommand(file.generator)]),
  );
  const jobs: Job[] = [];
  for (const group of groups.values()) {
    const { member, file } = group[0] as Target;
    const split = splitCommand(file.generator);
    const places = [join(workspace.root, member.dir), ...filesOf(workspace, group)];
    const refusal = refusalOf(split) ?? (await nestedRefusal(plugin, workspace, () => places));
    jobs.push({ member, command: file.generator, words: split.words, refusal, targets: group });
  }
  return jobs;
}
