import { resolve } from "node:path";
import { ChantError, isChantError, messageOf } from "chant-host/plugin";
import type { Git, Plugin, Workspace } from "chant-host/plugin";
import { realPathOf } from "chant-host/plugin-kit";
import { CheckoutWatch } from "./checkout.ts";
import { ScratchCopy } from "./copy.ts";
import { isAtOrBelow, Mirror } from "./mirror.ts";
import { optionalPaths } from "./optional.ts";
import { canSandbox } from "./sandbox.ts";
import { notesAccess } from "./stand-ins.ts";
import { discardIfPossible, makeTemporaryDirectory } from "./temporary.ts";

export interface Scratch {
  readonly copy: ScratchCopy;
  readonly isSandboxed: boolean;
  /** It hears of nothing under a sandbox. */
  readonly checkout: CheckoutWatch;
  /** Whether a read of something that was left out can be seen. */
  readonly notesAccess: boolean;
}

/** A linked worktree or a submodule has its git directory elsewhere. */
async function rootsOf(git: Git, workspace: Workspace): Promise<string[]> {
  const repository = git.find(workspace.root);
  const root = realPathOf(repository?.root ?? workspace.root);
  const answer = await repository?.run(["rev-parse", "--path-format=absolute", "--git-common-dir"]);
  const gitDir = answer === undefined ? root : realPathOf(answer.replace(/\n$/, ""));
  return isAtOrBelow(gitDir, root) ? [root] : [root, gitDir];
}

/** Runs `work` with a scratch copy of the checkout, which is removed afterwards. */
export async function withScratch<Result>(
  plugin: Plugin,
  workspace: Workspace,
  signal: AbortSignal,
  work: (scratch: Scratch) => Promise<Result>,
): Promise<Result> {
  const { git } = plugin;
  const roots = await rootsOf(git, workspace);
  const checkout = new CheckoutWatch(realPathOf(workspace.repositoryRoot ?? workspace.root));
  const spared = (plugin.options.leaveOut as string[]).map((path) =>
    realPathOf(resolve(workspace.root, path)),
  );
  let copy: ScratchCopy | undefined;
  try {
    const mirror = new Mirror(makeTemporaryDirectory(roots, plugin.env), roots);
    const isSandboxed = await canSandbox(plugin, mirror);
    copy = new ScratchCopy({
      mirror,
      signal,
      isSandboxed,
      optionalBelow: optionalPaths(git, workspace),
      spared: new Set(spared),
      onOriginal: isSandboxed ? undefined : (path, stats) => checkout.add(path, stats),
    });
    const isAccessNoted = notesAccess(mirror.top);
    await copy.make();
    await checkout.take();
    return await work({ copy, checkout, isSandboxed, notesAccess: isAccessNoted });
  } catch (error) {
    if (isChantError(error)) throw error;
    throw new ChantError("generated-copy-failed", `the scratch copy failed: ${messageOf(error)}`, {
      remedy: "Set TMPDIR to a directory outside the checkout that has room for a copy of it.",
      cause: error,
    });
  } finally {
    checkout.close();
    copy?.close();
    if (copy) discardIfPossible(copy.mirror.top);
  }
}
