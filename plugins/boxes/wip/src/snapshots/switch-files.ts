import type { GitHistory } from "chant-host/contracts/history";
import { ChantError } from "chant-host/plugin";
import type { Repository } from "chant-host/plugin";
import { compareText, obstaclesTo, someOf } from "chant-host/plugin-kit";
import { GITLINK, sameOnDisk } from "chant-host/plugin-kit/git";
import type { Change } from "chant-host/plugin-kit/git";
import type { Capture } from "../../../shared/capture.ts";
import { keepUnfiltered, unfilteredOf, writeUnfiltered } from "./unfiltered.ts";

export interface Switch {
  readonly paths: readonly string[];
  /** Writes and deletes the files. What the checkpoint lacks of them is kept under its id. Gives what to tell the user. */
  apply(checkpoint: string): Promise<string[]>;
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

/** As a two-way merge, it first makes sure that no file it will touch has changed since the capture. */
async function checkOut(
  repository: Repository,
  { tree, index }: Pick<Capture, "tree" | "index">,
  target: string,
): Promise<void> {
  const args = ["read-tree", "-m", "-u", "--no-recurse-submodules", tree, target];
  const { exitCode, stderr } = await repository.attempt(args, { env: { ...index.env, LC_ALL: "C" } });
  if (exitCode === 0) return;
  const complaint = stderr.trim().replace(/^(error|fatal): /, "");
  if (/not uptodate|would be (overwritten|removed)|would lose/.test(complaint))
    throw unsaved(complaint, "Git is told to overlook that file, or it changed just now.");
  throw new ChantError("git-failed", `the snapshot was not restored in full: ${complaint}`, {
    remedy: "Fix what git reports, and restore that snapshot again. The earlier files are in the latest one.",
  });
}

/** Plans the way from the captured working tree to a snapshot's. Fails with `wip-unsaved` if it would lose anything. */
export async function planSwitch(
  repository: GitHistory,
  capture: Pick<Capture, "tree" | "index">,
  target: { readonly tree: string; readonly snapshot: string },
  withheld: ReadonlySet<string> = new Set(),
): Promise<Switch> {
  const changes = await repository.diffTrees(capture.tree, target.tree);
  const inPlace = await refuseObstacles(repository, changes, withheld);
  if (inPlace.length > 0) await capture.index.set(inPlace, "after");

  const staying = new Set([...withheld, ...inPlace.map(({ path }) => path)]);
  const isReplaced = ({ path }: Change): boolean => !staying.has(path);
  const rewritten = (await unfilteredOf(repository, target.snapshot)).filter(isReplaced);
  const changed = new Set(changes.map(({ path }) => path));
  const rewrittenOnly = rewritten.filter(({ path }) => !changed.has(path));

  return {
    paths: [...changes, ...rewrittenOnly].map(({ path }) => path).sort(compareText),
    async apply(checkpoint) {
      const replaced = { switched: changes.filter(isReplaced), rewritten: rewrittenOnly };
      const notes = await keepUnfiltered(repository, checkpoint, replaced);
      await checkOut(repository, capture, target.tree);
      await writeUnfiltered(repository, rewritten);
      return notes;
    },
  };
}
