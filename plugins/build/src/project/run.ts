import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ChantError, isChantError, writerService } from "chant-host/plugin";
import type { CommandCall, Plugin } from "chant-host/plugin";
import type { BuildDocument, BuildInput } from "../../contract.ts";
import { buildProject } from "./build.ts";
import { evaluateProject } from "./evaluate.ts";
import type { BuildRequest } from "./evaluate.ts";
import { noteDecisions, noteProblems, noteProblemsBehind } from "./notes.ts";
import { givenParameters, OPTION_INVALID } from "./parameters.ts";
import type { Place } from "./place.ts";

export async function requestFor(
  { plugin, input, terminal }: CommandCall<BuildInput>,
  place: Place,
): Promise<BuildRequest> {
  return {
    place,
    options: input,
    params: await givenParameters(plugin, input),
    onOutput: (line) => terminal.note(line),
  };
}

function refuseSourceAsOutput(
  plugin: Plugin,
  file: string,
  { tree }: Place,
  sources: readonly string[],
): void {
  const path = resolve(plugin.cwd, file);
  if (!existsSync(path)) return;
  const target = realpathSync(path);
  if (!sources.some((source) => resolve(tree.root, source) === target)) return;
  throw new ChantError(OPTION_INVALID, `the output would overwrite ${file}, which the build reads`, {
    remedy: "Give --output another name.",
  });
}

async function writeOutput(plugin: Plugin, file: string, { output, files }: BuildDocument): Promise<void> {
  const path = resolve(plugin.cwd, file);
  if (Object.hasOwn(files, basename(path))) {
    throw new ChantError(OPTION_INVALID, `the build also writes a further file called ${basename(path)}`, {
      remedy: "Give --output another name.",
    });
  }
  const beside = Object.entries(files).map(([name, content]) => ({
    path: join(dirname(path), name),
    content,
  }));
  await (
    await plugin.resolve(writerService)
  ).apply({ action: "build", files: [...beside, { path, content: output }] });
}

/** One build as the command does it: with its notes, and its files written. `onRead` hears which sources it has. */
export async function runBuild(
  call: CommandCall<BuildInput>,
  place: Place,
  onRead?: (files: readonly string[]) => void,
): Promise<BuildDocument> {
  const { plugin, input, terminal } = call;
  const request = await requestFor(call, place);
  const evaluated = await evaluateProject(plugin, request);
  const sources = [...evaluated.project.files, evaluated.config.file ?? []].flat();
  onRead?.(sources);
  if (input.output !== undefined) refuseSourceAsOutput(plugin, input.output, place, sources);
  noteDecisions(terminal, evaluated.project.decisions, place, input.verbose);

  const built = await buildProject(plugin, evaluated, request).catch((error: unknown) => {
    if (isChantError(error)) noteProblemsBehind(terminal, error);
    throw error;
  });
  noteProblems(terminal, built.warnings);

  if (input.output !== undefined) await writeOutput(plugin, input.output, built);
  else if (!input.json) {
    const lines = Object.entries(built.files).flatMap(([name, text]) => [
      `# --- ${name} ---`,
      ...text.split("\n"),
    ]);
    for (const line of lines) terminal.note(line);
  }
  return built;
}
