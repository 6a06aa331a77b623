import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { GitOptions, Repository } from "chant-host/plugin";
import { leadsOutside, pathFrom } from "chant-host/plugin-kit";
import { withoutOwnAttributes } from "chant-host/plugin-kit/git";
import type { Range } from "./range.ts";

/** In place of a driver that only this machine has. */
const TEXT_DRIVER = "git merge-file %A %O %B";

async function copyAttributes(repository: Repository, commit: string, dir: string): Promise<void> {
  const search = ["grep", "-l", "-z", "-e", "merge", "-e", "binary", commit, "--", "*.gitattributes"];
  const names = (await repository.attempt(search)).stdout.toString().split("\0").filter(Boolean);
  for (const name of names) {
    const file = join(dir, name.slice(`${commit}:`.length));
    if (leadsOutside(pathFrom(dir, file))) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, (await repository.readObject(name))?.content ?? "");
  }
}

async function driverSettings(repository: Repository): Promise<string[]> {
  const { stdout } = await repository.attempt([
    "config",
    "--name-only",
    "--get-regexp",
    "^merge\\..*\\.driver$",
  ]);
  const drivers = stdout.toString().split("\n").filter(Boolean);
  return drivers.flatMap((key) => ["-c", `${key}=${TEXT_DRIVER}`]);
}

/** Git as it would merge on any machine. It takes merge attributes from the working tree, so it gets one with only base's. */
export async function withMergeRules<Result>(
  repository: Repository,
  { start, base }: Range,
  work: (merger: Repository) => Promise<Result>,
): Promise<Result> {
  const cwd = mkdtempSync(join(tmpdir(), "chant-merge-"));
  try {
    const [drivers] = await Promise.all([
      driverSettings(repository),
      copyAttributes(repository, start ?? base, cwd),
    ]);
    return await withoutOwnAttributes(repository, cwd, ({ settings, env }) => {
      const confined = (args: readonly string[], options?: GitOptions): [string[], GitOptions] => [
        [...settings, ...drivers, ...args],
        { ...options, cwd, env: { ...env, GIT_INDEX_FILE: join(cwd, ".git-index") } },
      ];
      return work({
        ...repository,
        run: (...call) => repository.run(...confined(...call)),
        runBytes: (...call) => repository.runBytes(...confined(...call)),
        attempt: (...call) => repository.attempt(...confined(...call)),
      });
    });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
