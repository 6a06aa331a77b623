import { join } from "node:path";
import { isChantError } from "chant-host/plugin";
import { readCommit, TOOL, writeCommit } from "chant-host/plugin-kit/git";
import { checkoutOf, withCapture } from "../../../shared/capture.ts";
import type { Capture, Checkout } from "../../../shared/capture.ts";
import type { LeftOut } from "../../contract.ts";
import { LOCAL_ONLY } from "../refs.ts";
import type { Services } from "../services.ts";
import type { SubmoduleCommits } from "./format.ts";
import { keepIgnored } from "./keep-ignored.ts";
import { planSwitch, unsaved } from "./switch-files.ts";

/** With a fixed time, the same work gives the same commit. */
const IDENT = `${TOOL.name} <${TOOL.email}> 0 +0000`;
const FIRST_UNPUSHED = ["rev-list", "--max-count=1", "HEAD", "--branches", "--not", "--remotes", "--"];

/** A failure in one submodule is named, and stops nothing else. */
async function inSubmodule(
  { plugin, histories }: Services,
  dir: string,
  work: (checkout: Checkout, capture: Capture) => Promise<void>,
): Promise<string | null> {
  try {
    const checkout = await checkoutOf(histories.of(plugin.git.open(dir)));
    // A directory with no repository of its own would open the one above it.
    if (checkout?.repository.root !== dir) return "git finds no commit checked out there";
    await withCapture(checkout, (capture) => work(checkout, capture));
    return null;
  } catch (error) {
    if (isChantError(error)) return error.message;
    throw error;
  }
}

/** Keeps a submodule's files as a commit in its own repository. */
async function keepFiles({ repository, head }: Checkout, { tree }: Capture): Promise<string> {
  const message = "chant wip: the files of a submodule\n";
  const { id } = await writeCommit(repository, {
    tree,
    parents: [head],
    author: IDENT,
    committer: IDENT,
    message,
  });
  await repository.run(["update-ref", LOCAL_ONLY + id, id]);
  return id;
}

/**
 * Saves the files of each submodule, and of theirs. Their work is named, and is never pushed: the policy's remote may
 * have readers whom a submodule's does not.
 */
export async function saveSubmodules(
  services: Services,
  root: string,
  paths: readonly string[],
): Promise<{ commits: SubmoduleCommits; leftOut: LeftOut[] }> {
  const commits = new Map<string, string>();
  const leftOut: LeftOut[] = [];
  const pending = [...paths];
  for (const path of pending) {
    const problem = await inSubmodule(services, join(root, path), async (checkout, capture) => {
      const isEdited = capture.changes.length > 0;
      const isAhead = (await checkout.repository.run(FIRST_UNPUSHED)) !== "";
      commits.set(path, isEdited || isAhead ? await keepFiles(checkout, capture) : checkout.head);

      const work = [isEdited && "uncommitted work", isAhead && "unpushed commits"].filter(Boolean);
      if (work.length > 0) leftOut.push({ path, reason: `is a submodule with ${work.join(" and ")}` });
      leftOut.push(...capture.leftOut.map((file) => ({ ...file, path: `${path}/${file.path}` })));
      pending.push(...capture.submodules.map((inner) => `${path}/${inner}`));
    });
    if (problem) leftOut.push({ path, reason: `is a submodule that can't be saved (${problem})` });
  }
  return { commits, leftOut };
}

/** Makes each submodule's files as they were saved. Its HEAD and index stay. */
export async function restoreSubmodules(
  services: Services,
  root: string,
  saved: SubmoduleCommits,
  { snapshot, checkpoint }: { snapshot: string; checkpoint: string },
): Promise<{ paths: string[]; leftOut: LeftOut[]; notes: string[] }> {
  const paths: string[] = [];
  const leftOut: LeftOut[] = [];
  const notes: string[] = [];
  for (const [path, commit] of saved) {
    const problem = await inSubmodule(services, join(root, path), async (checkout, capture) => {
      const { repository } = checkout;
      const target = await readCommit(repository, commit);
      if (!target) throw unsaved(`it lacks the commit ${commit.slice(0, 12)}`, "Fetch it.");
      const files = await planSwitch(repository, capture, { tree: target.tree, snapshot });
      if (files.paths.length === 0) return;
      // The checkpoint has them too, unless they changed a moment ago.
      await keepFiles(checkout, capture);
      notes.push(...(await files.apply(checkpoint)).map((note) => `in ${path}, ${note}`));
      paths.push(...files.paths.map((file) => `${path}/${file}`));
      notes.push(...(await keepIgnored(repository, capture, files.paths)));
    });
    if (problem) leftOut.push({ path, reason: `is a submodule that can't be restored (${problem})` });
  }
  return { paths, leftOut, notes };
}
