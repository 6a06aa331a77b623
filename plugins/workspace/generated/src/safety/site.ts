import { join } from "node:path";
import { ChantError } from "chant-host/plugin";
import type { Plugin, Repository } from "chant-host/plugin";
import { pathFrom } from "chant-host/plugin-kit";
import { Backup } from "./backup.ts";
import type { Site } from "./snapshot.ts";

export async function siteOf(repository: Repository): Promise<Site> {
  const gitDir = (await repository.run(["rev-parse", "--absolute-git-dir"])).replace(/\n$/, "");
  return { repository, gitDir, store: join(gitDir, "chant", "generated") };
}

/** Runs `work` while no other process runs generators in this checkout. */
export async function withSite<Result>(
  plugin: Plugin,
  repository: Repository,
  work: (site: Site) => Promise<Result>,
): Promise<Result> {
  const site = await siteOf(repository);
  return plugin.writer.withLock(site.store, () => work(site));
}

/** A person may have worked on since a run was killed, so nothing is put back without their word. */
export function refuseAfterKill(plugin: Plugin, { repository, store }: Site): void {
  for (const backup of Backup.abandoned(repository.root, store)) {
    const [first, ...more] = backup.paths.filter((path) => backup.differs(path));
    if (first === undefined) {
      backup.close([]);
      continue;
    }
    const dir = pathFrom(plugin.cwd, backup.dir);
    const files = more.length > 0 ? `${first} and ${more.length} more are` : `${first} is`;
    throw new ChantError("generated-run-killed", `an earlier run was killed, and ${files} not as before it`, {
      remedy: `Run \`chant workspace generate --restore\` to put back the copies in ${dir}, or delete that directory.`,
    });
  }
}

/** Puts back what killed runs saved, and gives those paths from the git root. What it replaces is kept. */
export function restoreAfterKill({ repository, store }: Site): string[] {
  return Backup.abandoned(repository.root, store).flatMap((backup) => {
    const paths = backup.paths.filter((path) => backup.differs(path));
    for (const path of paths) backup.putBack(path);
    backup.close([]);
    return paths;
  });
}
