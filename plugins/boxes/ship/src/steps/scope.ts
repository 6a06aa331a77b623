import { join } from "node:path";
import type { PathWrite, WriteScope, WriterClaim } from "chant-host/contracts/write-scope";
import { stepFailed } from "chant-host/lexicon-kit";
import type { Repository, Rules } from "chant-host/plugin";
import { pathFrom, someOf } from "chant-host/plugin-kit";
import type { Change } from "chant-host/plugin-kit/git";

const CHANGES: Readonly<Record<string, PathWrite["change"]>> = { A: "added", D: "deleted" };

const isFile = ({ mode }: Change["after"]): boolean => mode.startsWith("100");

function writeOf(repository: Repository, root: string, { path, status, before, after }: Change): PathWrite {
  const change = CHANGES[status] ?? "modified";
  const read = async (side: Change["after"]): Promise<Buffer | null> =>
    (isFile(side) ? (await repository.readObject(side.id))?.content : null) ?? null;
  return {
    path: pathFrom(root, join(repository.root, path)),
    change,
    isLink: change !== "deleted" && !isFile(after),
    changesMode: change === "modified" && before.mode !== after.mode,
    previous: () => read(before),
    content: () => read(after),
  };
}

/** A ship may land on base itself, where no pull request's check would see what a session wrote. */
export async function requireInScope(
  writeScope: WriteScope,
  rules: Rules,
  claim: WriterClaim,
  { repository, changes }: { repository: Repository; changes: readonly Change[] },
): Promise<void> {
  if (!rules.workspace) return;
  const scope = (await writeScope.judge(rules)).scopeOf(claim);
  if (scope.barred) throw stepFailed(scope.barred.reason, "Check CHANT_AGENT, or have a person ship.");

  const refused: string[] = [];
  for (const change of changes) {
    const write = writeOf(repository, rules.workspace.root, change);
    const { code, reason } = await scope.judge(write);
    if (code !== null) refused.push(`${write.path} ${reason}`);
  }
  if (refused.length > 0) throw stepFailed(someOf(refused), "Undo that change, or have a person ship it.");
}
