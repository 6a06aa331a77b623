import { oncePer } from "@chant-host/lib/collections";
import type { CheckContext, Finding, Workspace } from "chant-host/plugin";
import { compareSkills } from "../skills.ts";
import { declaredTargets, generatedTargets } from "../targets.ts";
import type { Target } from "../targets.ts";

export function about({ member, pointer }: Target, message: string, detail?: string): Finding {
  return { entry: member, pointer, message, detail };
}

const absentTargets = oncePer(
  (workspace: Workspace) =>
    new Set(generatedTargets(workspace).filter(({ path }) => workspace.tree.typeOf(path) !== "file")),
);

export function checkPresence({ workspace }: CheckContext): Finding[] {
  return [...absentTargets(workspace)].map((target) =>
    about(target, `there is no file ${target.path}, which \`${target.file.generator}\` writes`),
  );
}

export function* checkHandWritten({ workspace }: CheckContext): Generator<Finding> {
  for (const target of declaredTargets(workspace)) {
    const { handWritten } = target.file;
    if (handWritten) yield about(target, `${target.path} is kept by hand: ${handWritten.because}`);
  }
}

export async function* checkUncompared({ plugin, workspace, input }: CheckContext): AsyncGenerator<Finding> {
  for (const target of input.generated ? [] : generatedTargets(workspace)) {
    if (!absentTargets(workspace).has(target))
      yield about(target, `${target.path} was not compared, since only --generated runs generators`);
  }
  for (const { target, reason } of (await compareSkills(workspace, plugin)).uncompared)
    yield about(target, `${target.path} was not compared, since ${reason}`);
}

export function* checkSources({ workspace, tree }: CheckContext): Generator<Finding> {
  for (const target of generatedTargets(workspace)) {
    for (const source of target.file.sources ?? []) {
      if (tree.typeOf(source) === null)
        yield about(
          target,
          `there is no ${source} below the workspace root, and ${target.path} is generated from it`,
        );
    }
  }
}
