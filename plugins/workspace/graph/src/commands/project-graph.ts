import { realpathSync } from "node:fs";
import { basename, parse, resolve } from "node:path";
import { membersService } from "chant-host/contracts/members";
import { ChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult } from "chant-host/plugin";
import { isWithin, leftOutOfRoot, pathFrom } from "chant-host/plugin-kit";
import { liveUnsupported } from "../../../shared/live.ts";
import type { ProjectGraph, ProjectGraphInput } from "../../contract.ts";
import { drawProject } from "../project/draw.ts";
import { readProjectGraph, withFold } from "../project/read.ts";
import { deliver } from "./deliver.ts";

export default async function projectGraph(
  call: CommandCall<ProjectGraphInput>,
): Promise<CommandResult<ProjectGraph>> {
  const { plugin, input } = call;
  if (input.live) throw liveUnsupported("--live");
  const { workspaces } = plugin;
  const given = resolve(plugin.cwd, input.path ?? ".");
  if (workspaces.treeAt(given).typeOf(".") !== "directory") {
    throw new ChantError("usage-invalid", `there is no directory ${input.path}`, {
      remedy: "Check the path.",
    });
  }

  await plugin.writer.refuseNested(given);

  // The config and the imports may lie anywhere above.
  const start = realpathSync(given);
  const tree = workspaces.treeAt(parse(start).root);
  const config = await withFold(plugin, tree, (fold) =>
    fold.config(tree, pathFrom(tree.root, start), { climb: true, withSetup: true, environment: input.env }),
  );
  const directory = resolve(tree.root, config.dir);
  // At a workspace's root, the project is what no member or example holds.
  const others = await leftOutOfRoot(plugin, {
    verb: "graph",
    directory,
    rootOnly: true,
    members: membersService,
  });
  const exclude = others.map((path) => pathFrom(tree.root, path));
  // A member without a config borrows the one above it, as in a build.
  const [member] = exclude
    .filter((dir) => isWithin(pathFrom(tree.root, start), dir))
    .sort()
    .reverse();
  const place = { tree, exclude: exclude.filter((dir) => member === undefined || !isWithin(member, dir)) };
  const graph = await readProjectGraph(call, place, config, member);
  return deliver(call, graph, async () => drawProject(basename(directory), graph));
}
