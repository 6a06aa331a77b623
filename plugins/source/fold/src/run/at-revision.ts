import { mkdirSync } from "node:fs";
import type { ProcessResult } from "chant-host/plugin";
import { Checkout } from "../revision/checkout.ts";
import type { Session } from "../session.ts";
import { requireSamePackages } from "./accesses.ts";
import { accessesIn } from "./answers.ts";
import { requireSameElsewhere } from "./elsewhere.ts";
import { Launcher } from "./launcher.ts";
import { canReadFiles, placed } from "./placing.ts";
import type { Placing } from "./placing.ts";
import type { ProgramBuilder } from "./program.ts";
import type { Job } from "./protocol.ts";
import { RevisionCopy } from "./revision-copy.ts";
import { Supplier } from "./supplying.ts";

/** Runs a job among its revision's files, with nothing of the working tree but the installed packages. */
export async function runAtRevision(
  session: Session,
  program: ProgramBuilder,
  commit: string,
  given: Job,
): Promise<ProcessResult> {
  const launcher = new Launcher(session, program);
  const { plugin, files, options } = session;
  const { tree } = files;
  const repository = plugin.git.open(tree.root);
  const copy = new RevisionCopy(repository);
  const place: Placing = (path) => {
    const file = files.normalise(".", path);
    const isInstalled = [file, `${file}/`].some((one) => files.treeOf(one).commit === null);
    return isInstalled ? path : copy.pathOf(path);
  };
  const job = placed(given, place);
  const supplier = tree instanceof Checkout ? new Supplier(tree, copy, program) : null;
  const fillCopy = async (): Promise<void> => {
    await copy.checkOut(tree instanceof Checkout ? tree.parts : [{ repository, commit }]);
    for (const directory of launcher.installs()) copy.linkPackages(directory);
    await supplier?.prepare();
  };
  try {
    if (canReadFiles(job)) await fillCopy();
    for (const directory of [files.absolute(options.projectDir), launcher.startingDirectory()])
      mkdirSync(place(directory), { recursive: true });

    let result = await launcher.start(job, place);
    // A lexicon may read a file on a source's behalf.
    if (!canReadFiles(job) && supplier?.isNeededFor(accessesIn(result))) {
      await fillCopy();
      result = await launcher.start(job, place);
    }
    while (await supplier?.supply(accessesIn(result))) result = await launcher.start(job, place);
    const restore = (text: string): string => copy.restorePaths(text);
    await launcher.judge(job, result, place, restore);
    if (tree instanceof Checkout) {
      await requireSamePackages(tree, accessesIn(result), restore);
      await requireSameElsewhere(given, copy, result, () => launcher.start(placed(given, place), place));
    }
    return { ...result, stdout: restore(result.stdout), stderr: restore(result.stderr) };
  } finally {
    copy.remove();
  }
}
