import { dirname, join, resolve } from "node:path";
import { policyFiles } from "chant-host/contracts/fold";
import type { Fold, ProjectConfig } from "chant-host/contracts/fold";
import { membersService } from "chant-host/contracts/members";
import { ChantError } from "chant-host/plugin";
import type { Plugin, Tree } from "chant-host/plugin";
import { leftOutOfRoot, pathFrom } from "chant-host/plugin-kit";
import { ignoredTrees } from "chant-host/plugin-kit/git";
import type { LintInput } from "../contract.ts";
import type { Severities } from "./lint-source.ts";

/** What to lint. Paths are from the directory the command runs in. */
export interface LintProject {
  readonly fold: Fold;
  readonly config: ProjectConfig;
  readonly tree: Tree;
  readonly dir: string;
  readonly files: readonly string[];
  readonly severities: Severities;
}

type Opened = Omit<LintProject, "files" | "severities">;

async function withoutIgnored(
  plugin: Plugin,
  dir: string,
  files: readonly string[],
): Promise<readonly string[]> {
  const repository = plugin.git.find(dir);
  if (!repository || files.length === 0) return files;
  const listed = await ignoredTrees(repository, dir);
  // A directory that is itself ignored was asked for by name.
  const ignored = new Set(listed.map((path) => resolve(dir, path)).filter((path) => path !== dir));
  const isIgnored = (path: string): boolean =>
    path.length > dir.length && (ignored.has(path) || isIgnored(dirname(path)));
  return files.filter((file) => !isIgnored(resolve(plugin.cwd, file)));
}

async function sourcesIn(
  plugin: Plugin,
  { fold, config, tree, dir }: Opened,
  input: LintInput,
): Promise<readonly string[]> {
  const directory = resolve(plugin.cwd, dir);
  const exclude = await leftOutOfRoot(plugin, {
    verb: "lint",
    directory,
    rootOnly: input.rootOnly,
    members: membersService,
  });
  const files = await fold.discover(tree, dir, {
    exclude: [...exclude, ...policyFiles(config)],
    skipHidden: true,
  });
  return withoutIgnored(plugin, directory, files);
}

/** The project's `lint.rules`, under the `rules` of a chant.config.json that only configures lint. */
async function severitiesFor(plugin: Plugin, { config, tree, dir }: Opened): Promise<Severities> {
  const options = { code: "project-config-invalid", validate: await plugin.validator("rules") };
  const { json } = plugin;
  const own = await json.read<{ rules?: Severities }>(tree, join(dir, "chant.config.json"), options);
  return { ...config.settings.lint?.rules, ...own?.value.rules };
}

export async function openProject(plugin: Plugin, fold: Fold, input: LintInput): Promise<LintProject> {
  const tree = plugin.workspaces.treeAt(plugin.cwd);
  const path = pathFrom(plugin.cwd, resolve(plugin.cwd, input.path ?? "."));
  const type = tree.typeOf(path);
  if (type === null)
    throw new ChantError("source-missing", `there is no file or directory ${path}`, {
      remedy: "Check the path.",
    });
  await plugin.writer.refuseNested(resolve(plugin.cwd, path));
  const dir = type === "file" ? dirname(path) : path;
  const opened = { fold, tree, dir, config: await fold.config(tree, dir, { climb: true }) };
  const files = type === "file" ? [path] : await sourcesIn(plugin, opened, input);
  return { ...opened, files, severities: await severitiesFor(plugin, opened) };
}
