/** A publisher commits and pushes by itself, so git's hooks stand guard while it runs. */
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Plugin, Repository } from "chant-host/plugin";
import { sessionOf } from "../../../shared/attribution.ts";
import { answerPushes } from "./pushes.ts";
import type { Push } from "./pushes.ts";
import { CLIENT_HOOKS, GIT, GIT_LFS, HOOK } from "./scripts.ts";

type Env = Record<string, string>;

/** What the hooks need to tell the session's commits from those that were there before. */
async function sessionFacts(plugin: Plugin, repository: Repository): Promise<object> {
  const session = sessionOf(plugin);
  const started = Math.floor(Date.now() / 1000);
  if (session === null) return { session: "", started };
  const [earlier, recent] = await Promise.all([
    repository.run(["rev-list", "--no-walk", "--all"]),
    repository.run(["rev-list", "--all", "--no-commit-header", "--format=%at %s", `--max-age=${started}`]),
  ]);
  return { session, started, earlier, recent };
}

/** Git looks for its own commands in its exec path first, so ours has all of those too. */
function installPrograms(bin: string, execPath: string, path: string): void {
  // Hooks ask whether it is there.
  const hasLfs = path.split(delimiter).some((dir) => existsSync(join(dir, "git-lfs")));
  const ours = { git: GIT, ...(hasLfs && { "git-lfs": GIT_LFS }) };
  for (const [name, script] of Object.entries(ours)) writeFileSync(join(bin, name), script, { mode: 0o700 });
  for (const name of readdirSync(execPath)) {
    if (!Object.hasOwn(ours, name)) symlinkSync(join(execPath, name), join(bin, name));
  }
}

/** Fills the directory, and gives the variables that put it to use. */
async function install(plugin: Plugin, repository: Repository, dir: string): Promise<Env> {
  const index = Number(plugin.env.GIT_CONFIG_COUNT ?? 0);
  const execPath = (await repository.run(["--exec-path"])).replace(/\n$/, "");
  // By this a daemon that outlives our directory still finds git's commands.
  const path = [plugin.env.PATH ?? "", execPath].join(delimiter);
  const facts = { ...(await sessionFacts(plugin, repository)), index, path, pid: process.pid };
  for (const [name, fact] of Object.entries(facts)) writeFileSync(join(dir, name), String(fact));
  for (const name of ["bin", "pushes"]) mkdirSync(join(dir, name));
  for (const name of CLIENT_HOOKS) writeFileSync(join(dir, name), HOOK, { mode: 0o700 });
  const bin = join(dir, "bin");
  installPrograms(bin, execPath, path);
  return {
    PATH: [bin, path].join(delimiter),
    GIT_EXEC_PATH: bin,
    GIT_CONFIG_COUNT: String(index + 1),
    [`GIT_CONFIG_KEY_${index}`]: "core.hooksPath",
    [`GIT_CONFIG_VALUE_${index}`]: dir,
  };
}

/**
 * Gives `work` the variables under which git pushes only what `admit` lets by, and fails as `admit` first did.
 * In a session git also adds its trailer to each new commit, and pushes none that lacks it.
 */
export async function withGuardedGit<Result>(
  plugin: Plugin,
  repository: Repository,
  admit: (push: Push) => Promise<void>,
  work: (env: Env) => Promise<Result>,
): Promise<Result> {
  // Programs can't always be run from TMPDIR.
  const store = await repository.run(["rev-parse", "--path-format=absolute", "--git-path", "chant"]);
  const parent = store.replace(/\n$/, "");
  mkdirSync(parent, { recursive: true });
  const dir = mkdtempSync(join(parent, "publish-hooks-"));
  try {
    const env = await install(plugin, repository, dir);
    const ended = new AbortController();
    const [result, refusals] = await Promise.all([
      work(env).finally(() => ended.abort()),
      answerPushes(join(dir, "pushes"), admit, ended.signal),
    ]);
    if (refusals.length > 0) throw refusals[0];
    return result;
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
