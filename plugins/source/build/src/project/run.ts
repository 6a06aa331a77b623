import { basename, dirname, resolve } from "node:path";
import { policyFiles } from "chant-host/contracts/fold";
import { ChantError, isChantError } from "chant-host/plugin";
import type { CommandCall } from "chant-host/plugin";
import { count } from "chant-host/plugin-kit";
import type { BuildDocument, BuildInput, LocatedProblem } from "../../contract.ts";
import { buildProject } from "./build.ts";
import { evaluateProject } from "./evaluate.ts";
import type { BuildRequest, Sources } from "./evaluate.ts";
import { outputsOf, planFurtherFiles } from "./further-files.ts";
import { refuseMove } from "./moved-output.ts";
import { noteDecisions, noteProblems, noteProblemsBehind } from "./notes.ts";
import { givenParameters, OPTION_INVALID } from "./parameters.ts";

export async function requestFor(
  { plugin, input, terminal }: Omit<CommandCall<BuildInput>, "signal">,
  sources: Sources,
): Promise<BuildRequest> {
  return {
    ...sources,
    options: input,
    params: await givenParameters(plugin, input),
    onOutput: (line) => terminal.note(line),
  };
}

async function writeOutput(
  { plugin, input }: CommandCall<BuildInput>,
  file: string,
  { output, files, dataFiles }: BuildDocument,
): Promise<readonly LocatedProblem[]> {
  const path = resolve(plugin.cwd, file);
  if (Object.hasOwn(files, basename(path))) {
    throw new ChantError(OPTION_INVALID, `the build also writes a further file called ${basename(path)}`, {
      remedy: "Give --output another name.",
    });
  }
  await refuseMove(plugin, path, dirname(path), { output, files });
  const { planned, warnings } = await planFurtherFiles(plugin, dirname(path), basename(path), files);
  const inputs = dataFiles.concat(input.paramsFile ?? []).map((read) => resolve(plugin.cwd, read));
  await plugin.writer.apply({
    action: "build",
    files: [...planned, { path, content: output }],
    outputs: outputsOf(planned, inputs),
  });
  return warnings;
}

/** One build as the command does it: with its notes, and its files written. `onRead` hears which sources it has. */
export async function runBuild(
  call: CommandCall<BuildInput>,
  sources: Sources,
  onRead?: (files: readonly string[]) => void,
): Promise<BuildDocument> {
  const { plugin, input, terminal } = call;
  const request = await requestFor(call, sources);
  terminal.progress("Reading the sources");
  const evaluated = await evaluateProject(plugin, request);
  onRead?.(evaluated.project.files.concat(evaluated.config.file ?? [], policyFiles(evaluated.config)));
  noteDecisions(terminal, evaluated.project.decisions, sources.place, input.verbose);

  terminal.progress(`Checking ${count(evaluated.project.entities.length, "entity", "entities")}`);
  const built = await buildProject(plugin, evaluated, request).catch((error: unknown) => {
    if (isChantError(error) && input.report === undefined) noteProblemsBehind(terminal, error);
    throw error;
  });
  terminal.progress(null);
  if (input.report === undefined) noteProblems(terminal, built.warnings);

  if (input.output !== undefined) {
    const leftOver = await writeOutput(call, input.output, built);
    if (input.report === undefined) noteProblems(terminal, leftOver);
    return { ...built, warnings: [...built.warnings, ...leftOver] };
  }
  if (!input.json && input.report === undefined) {
    const lines = Object.entries(built.files).flatMap(([name, text]) => [
      `# --- ${name} ---`,
      ...text.split("\n"),
    ]);
    for (const line of lines) terminal.note(line);
  }
  return built;
}
