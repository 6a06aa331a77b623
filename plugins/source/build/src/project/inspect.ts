import { resolve } from "node:path";
import type { Fold } from "chant-host/contracts/fold";
import { ChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { leadsOutside, pathFrom } from "chant-host/plugin-kit";
import { directoryFor } from "../../../shared/project-files.ts";
import type { Inspection, InspectOptions } from "../../contract.ts";
import { examine } from "../checks/run.ts";
import { declaredAmong, evaluateProject } from "./evaluate.ts";
import { givenParameters, OPTION_INVALID } from "./parameters.ts";
import { projectPlace } from "./place.ts";
import type { Place } from "./place.ts";
import { serialise } from "./serialise.ts";

async function placeOf(
  plugin: Plugin,
  fold: Fold,
  directory: string,
  { revision, rootOnly, passFile = [] }: InspectOptions,
): Promise<Place> {
  const place = await projectPlace(plugin, directoryFor(plugin, directory), rootOnly);
  if (revision === undefined) return place;
  const repository = plugin.git.open(directory);
  const passed = passFile.map((path) => pathFrom(repository.root, resolve(plugin.cwd, path)));
  if (passed.some(leadsOutside))
    throw new ChantError(OPTION_INVALID, "--pass-file names a path outside the repository", {
      remedy: "Move the file into the repository, where git may ignore it.",
    });
  return { ...place, tree: await fold.checkout(repository, revision, passed) };
}

export async function inspect(
  plugin: Plugin,
  fold: Fold,
  directory: string,
  given: InspectOptions,
): Promise<Inspection> {
  const place = await placeOf(plugin, fold, directory, given);
  const options = { ...given, passEnv: given.passEnv ?? (given.revision === undefined ? undefined : []) };
  let params = await givenParameters(plugin, options);
  if (given.revision !== undefined) params = await declaredAmong(plugin, { fold, place }, options, params);
  const request = { fold, place, options, params, onOutput: given.onOutput ?? (() => undefined) };
  const evaluated = await evaluateProject(plugin, request);
  const serialised = await serialise(plugin, evaluated, request);
  const { lexicons, outputs } = serialised;
  return {
    config: evaluated.config,
    outputs,
    problems: async () => (await examine(plugin, serialised, evaluated, request)).diagnostics,
    replacements: async (name, changes) => (await lexicons.get(name)?.replacements?.(changes)) ?? [],
  };
}
