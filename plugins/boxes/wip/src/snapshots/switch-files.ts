import type { GitHistory } from "chant-host/contracts/history";
import { ChantError } from "chant-host/plugin";
import type { Repository } from "chant-host/plugin";
import { compareText, obstaclesTo, someOf } from "chant-host/plugin-kit";
import { GITLINK, sameOnDisk } from "chant-host/plugin-kit/git";
import type { Change } from "chant-host/plugin-kit/git";
import type { Capture } from "../../../shared/capture.ts";

export interface Switch {
  readonly paths: readonly string[];
  /** Writes and deletes the files. */
  apply(): Promise<void>;
}

export function unsaved(message: string, remedy: string): ChantError {
  return new ChantError("wip-unsaved", message, { remedy: `No file was changed. ${remedy}` });
}

/**
 * Git takes an ignored file for expendable, so what is in the way is found here. A file that already has the
 * snapshot's content loses nothing, and is given back.
 */
async function refuseObstacles(
  repository: Repository,
  changes: readonly Change[],
  withheld: ReadonlySet<string>,
): Promise<Change[]> {
  const captured = changes.filter(({ status, before }) => status !== "A" && before.mode !== GITLINK);
  const capturedPaths = new Set(captured.map(({ path }) => path).filter((path) => !withheld.has(path)));
  const written = changes.filter(
    ({ status, after, path }) => withheld.has(path) || (status !== "D" && after.mode !== GITLINK),
  );
  const obstacles = new Set(
    obstaclesTo(
      repository.root,
      written.map(({ path }) => path),
    ).filter((path) => !capturedPaths.has(path)),
  );

  const blocked = written.filter(({ path }) => obstacles.has(path));
  const same = await sameOnDisk(repository, blocked, "after");
  const lost = [...obstacles].filter((path) => !same.has(path)).sort(compareText);
  if (lost.length === 0) return blocked;
  throw unsaved(
    `the snapshot would overwrite ${someOf(lost)}, which no snapshot may hold`,
    "Move away what is ignored or holds a secret, and restore again.",
  );
}

/** Plans the way from the captured working tree to another tree. Fails with `wip-unsaved` if it would lose anything. */
export async function planSwitch(
  repository: GitHistory,
  { tree, index }: Pick<Capture, "tree" | "index">,
  target: string,
  withheld: ReadonlySet<string> = new Set(),
): Promise<Switch> {
  const changes = await repository.diffTrees(tree, target);
  const inPlace = await refuseObstacles(repository, changes, withheld);
  if (inPlace.length > 0) await index.set(inPlace, "after");

  return {
    paths: changes.map(({ path }) => path).sort(compareText),
    async apply() {
      // As a two-way merge, it first makes sure that no file it will touch has changed since the capture.
      const args = ["read-tree", "-m", "-u", "--no-recurse-submodules", tree, target];
      const { exitCode, stderr } = await repository.attempt(args, { env: { ...index.env, LC_ALL: "C" } });
      if (exitCode === 0) return;
      const complaint = stderr.trim().replace(/^(error|fatal): /, "");
      if (/not uptodate|would be (overwritten|removed)|would lose/.test(complaint))
        throw unsaved(complaint, "Git is told to overlook that file, or it changed just now.");
      throw new ChantError("git-failed", `the snapshot was not restored in full: ${complaint}`, {
        remedy:
          "Fix what git reports, and restore that snapshot again. The earlier files are in the latest one.",
      });
    },
  };
}
