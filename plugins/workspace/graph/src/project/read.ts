import { posix } from "node:path";
import { buildsService } from "chant-host/contracts/build";
import { foldService } from "chant-host/contracts/fold";
import type { Fold, ProjectConfig } from "chant-host/contracts/fold";
import { pluginDisabled } from "chant-host/plugin";
import type { CommandCall, Plugin, Tree } from "chant-host/plugin";
import { relocating } from "chant-host/plugin-kit";
import { sourceRoot } from "../../../shared/member-sources.ts";
import type { ProjectPlace } from "../../../shared/member-sources.ts";
import type { ProjectGraph } from "../../contract.ts";
import { graphOf } from "./ir.ts";

/** Fold locates its errors from the tree's root, and the user may stand elsewhere. */
export async function withFold<Result>(
  plugin: Plugin,
  tree: Tree,
  work: (fold: Fold) => Promise<Result>,
): Promise<Result> {
  const fold = await plugin.optional(foldService);
  if (!fold) throw pluginDisabled("fold", "reading a project needs the fold plugin, which is off");
  return relocating({ tree, shownFrom: plugin.cwd }, work(fold));
}

/** A project's IR. A file that doesn't fold runs in the sandbox. */
export async function readProjectGraph(
  { plugin, input, terminal }: Omit<CommandCall<{ readonly env?: string }>, "signal">,
  { tree, exclude }: Omit<ProjectPlace, "dir">,
  config: ProjectConfig,
  sources: string = sourceRoot(config),
): Promise<ProjectGraph> {
  const { entities } = await withFold(plugin, tree, (fold) =>
    fold.evaluate(tree, sources, {
      run: "sandbox",
      config,
      exclude,
      environment: input.env,
      onOutput: (line) => terminal.note(line),
    }),
  );
  const graph = graphOf(entities, (file) => posix.relative(`/${config.dir}`, `/${file}`));
  const builds = await plugin.optional(buildsService);
  const meta = (await builds?.describe(entities)) ?? {};
  return Object.keys(meta).length === 0 ? graph : { ...graph, meta };
}
