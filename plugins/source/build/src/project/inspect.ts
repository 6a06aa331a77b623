import type { Fold } from "chant-host/contracts/fold";
import type { Plugin } from "chant-host/plugin";
import { directoryFor } from "../../../shared/project-files.ts";
import type { Inspection, InspectOptions } from "../../contract.ts";
import { declaredAmong, evaluateProject } from "./evaluate.ts";
import { givenParameters } from "./parameters.ts";
import { projectPlace } from "./place.ts";
import type { Place } from "./place.ts";
import { serialise } from "./serialise.ts";
import { judge } from "./verdict.ts";

async function placeOf(
  plugin: Plugin,
  directory: string,
  { revision, rootOnly }: InspectOptions,
): Promise<Place> {
  const place = await projectPlace(plugin, directoryFor(plugin, directory), rootOnly);
  const tree = revision === undefined ? undefined : await plugin.git.find(directory)?.tree(revision);
  return { ...place, tree: tree ?? place.tree };
}

export async function inspect(
  plugin: Plugin,
  fold: Fold,
  directory: string,
  given: InspectOptions,
): Promise<Inspection> {
  const place = await placeOf(plugin, directory, given);
  const options = { ...given, passEnv: given.passEnv ?? (given.revision === undefined ? undefined : []) };
  let params = await givenParameters(plugin, options);
  if (given.revision !== undefined) params = await declaredAmong(fold, place, options, params);
  const request = { fold, place, options, params, onOutput: given.onOutput ?? (() => undefined) };
  const evaluated = await evaluateProject(plugin, request);
  const { lexicons, outputs, problems } = await serialise(plugin, evaluated, request);
  return {
    config: evaluated.config,
    outputs,
    problems: async () => (await judge({ problems, lexicons }, [], evaluated, request)).diagnostics,
    replacements: async (name, changes) => (await lexicons.get(name)?.replacements?.(changes)) ?? [],
  };
}
