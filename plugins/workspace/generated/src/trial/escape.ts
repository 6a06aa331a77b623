import { mkdirSync, mkdtempSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathFrom, realPathOf, someOf } from "chant-host/plugin-kit";
import type { Failure } from "../run/execute.ts";
import type { Job } from "../run/jobs.ts";
import { contentOf, copy, isSame, move, statOf } from "../safety/files.ts";
import { siteOf } from "../safety/site.ts";
import type { Mirror } from "../scratch/mirror.ts";
import { filesOf } from "../targets.ts";
import type { Setting } from "./attempt.ts";
import { visibleToGit } from "./side-effects.ts";

async function makeKeepingPlace({ plugin, workspace }: Setting): Promise<string> {
  const repository = plugin.git.find(workspace.root);
  const parent = repository ? (await siteOf(repository)).store : plugin.env.TMPDIR || tmpdir();
  mkdirSync(parent, { recursive: true });
  return mkdtempSync(join(parent, "chant-kept-"));
}

/** The function that it gives makes the file as it is now. */
function remember(file: string): () => void {
  const [content, stats] = [contentOf(file), statOf(file)];
  return () => {
    if (!content || !stats) return;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode: stats.mode });
    utimesSync(file, stats.atime, stats.mtime);
  };
}

function keepEarlier(mirror: Mirror, file: string, place: string): void {
  const stats = statOf(mirror.copyOf(file));
  if (!stats) return;
  copy(mirror.copyOf(file), place);
  const content = stats.isFile() ? contentOf(place) : null;
  if (content?.includes(mirror.top)) writeFileSync(place, mirror.fromCopy(content));
}

/** A server's log or a new cache changes by itself, and costs nobody anything. */
function hasLostContent(mirror: Mirror, file: string): boolean {
  const earlier = contentOf(mirror.copyOf(file));
  if (!earlier) return false;
  const original = mirror.fromCopy(earlier);
  return !contentOf(file)?.subarray(0, original.length).equals(original);
}

/**
 * Call this before a generator runs, and what it gives before the copy is reset. If the checkout has changed, that puts
 * the generator's own files back. A person may have saved any other, so it stays, and its earlier content is kept.
 */
export function watchForEscape(setting: Setting, job: Job): () => Promise<Failure | null> {
  const { plugin, workspace, scratch } = setting;
  if (scratch.isSandboxed) return async () => null;
  const files = filesOf(workspace, job.targets).map(realPathOf);
  const own = new Map(files.map((file) => [file, remember(file)]));
  const top = realPathOf(workspace.repositoryRoot ?? workspace.root);

  return async () => {
    const { mirror } = scratch.copy;
    const changed = await scratch.checkout.take();
    const copied = changed.filter((file) => !scratch.copy.isLeftOut(file));
    const written = copied.filter((file) => own.has(file));
    const others = copied.filter((file) => !own.has(file) && !isSame(file, mirror.copyOf(file)));
    const visible = new Set(await visibleToGit(plugin, workspace, others));
    const harmed = others.filter((file) => visible.has(file) || hasLostContent(mirror, file)).sort();
    const all = [...written, ...harmed];
    if (all.length === 0) return null;

    const kept = await makeKeepingPlace(setting);
    for (const file of written) {
      move(file, join(kept, "displaced", pathFrom(top, file)));
      own.get(file)?.();
    }
    for (const file of harmed) keepEarlier(mirror, file, join(kept, "before", pathFrom(top, file)));
    await scratch.checkout.take();
    return {
      reason: `${someOf(all.map((file) => pathFrom(top, file)))} changed in the checkout while it ran`,
      detail: `Its own files were put back. What was replaced is in ${pathFrom(plugin.cwd, kept)}.\nIf that was you, check again. Otherwise have it write by a relative path, or install bubblewrap.`,
    };
  };
}
