import { join, posix } from "node:path";
import { sourceRoot } from "@chant-host/lib/member-sources";
import type { ProjectPlace } from "@chant-host/lib/member-sources";
import { pathFrom } from "@chant-host/lib/paths";
import { buildsService } from "chant-host/contracts/build";
import { foldService } from "chant-host/contracts/fold";
import { ChantError, isChantError } from "chant-host/plugin";
import type { CommandCall } from "chant-host/plugin";
import type { ProjectGraph } from "../../contract.ts";
import { graphOf } from "./ir.ts";

type Call = CommandCall<{ readonly env?: string }>;

async function read(
  { plugin, input, terminal }: Call,
  { tree, dir, exclude }: ProjectPlace,
): Promise<ProjectGraph> {
  const fold = await plugin.optional(foldService);
  if (!fold) {
    throw new ChantError("plugin-disabled", "reading a project needs the fold plugin, which is off", {
      remedy: "Run `chant plugins enable fold`.",
    });
  }
  const config = await fold.config(tree, dir, { climb: true });
  const { entities } = await fold.evaluate(tree, sourceRoot(config), {
    run: "sandbox",
    config,
    exclude,
    environment: input.env,
    onOutput: (line) => terminal.note(line),
  });
  const graph = graphOf(entities, (file) => posix.relative(`/${config.dir}`, `/${file}`));
  const meta = (await (await plugin.optional(buildsService))?.describe(entities)) ?? {};
  return Object.keys(meta).length === 0 ? graph : { ...graph, meta };
}

/** A project's IR. A file that doesn't fold runs in the sandbox. Errors are located from the user's directory. */
export async function readProjectGraph(call: Call, place: ProjectPlace): Promise<ProjectGraph> {
  try {
    return await read(call, place);
  } catch (error) {
    if (!isChantError(error) || !error.location) throw error;
    const file = pathFrom(call.plugin.cwd, join(place.tree.root, error.location.file));
    throw Object.assign(error, { location: { ...error.location, file } });
  }
}
