import { basename, join, resolve } from "node:path";
import { foldService } from "chant-host/contracts/fold";
import { ChantError, inject, isChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, PlannedFile, Plugin, Style } from "chant-host/plugin";
import { count, isWithin, oneLine, pathFrom } from "chant-host/plugin-kit";
import type {
  BuildOptions,
  LocatedProblem,
  Unit,
  UnitResult,
  WorkspaceDocument,
  WorkspaceInput,
  WorkspacePlan,
} from "../../contract.ts";
import { declaredAmong } from "../project/evaluate.ts";
import { outputsOf, planFurtherFiles } from "../project/further-files.ts";
import { refuseMove } from "../project/moved-output.ts";
import { givenParameters, OPTION_INVALID } from "../project/parameters.ts";
import { placeAt } from "../project/place.ts";
import type { Place } from "../project/place.ts";
import { positionText } from "../project/problems.ts";
import { buildUnit } from "../workspace/build-unit.ts";
import { planResult, planRun, planServices } from "../workspace/plan.ts";
import type { Run } from "../workspace/plan.ts";
import { exitCodeOf, runUnits } from "../workspace/run.ts";

const services = { ...planServices, fold: foldService };

type Call = CommandCall<WorkspaceInput & BuildOptions>;

async function placeOf(plugin: Plugin, { workspace, directories }: Run, { dir }: Unit): Promise<Place> {
  const directory = join(workspace.root, dir);
  const others = directories.filter((other) => other !== dir && isWithin(other, dir));
  const place = await placeAt(
    plugin,
    directory,
    others.map((other) => join(workspace.root, other)),
  );
  return { ...place, shownFrom: directory, cwd: directory };
}

/** `<member>.<ext>` or `<group>/<dir>.<ext>`, with a project's further files in a folder of the same name. */
function stemOf(directory: string, { member, dir, group }: Unit): string {
  return group ? join(directory, member, dir) : join(directory, member);
}

function unitLines({ member, exitCode, diagnostics, reason, output }: UnitResult, style: Style): string[] {
  const details = diagnostics.flatMap((diagnostic) => {
    const { remedy } = diagnostic as Partial<LocatedProblem>;
    const line = `${diagnostic.severity}: ${diagnostic.ruleId}: ${positionText(diagnostic)}: ${diagnostic.message}`;
    return remedy ? [line, `  ${remedy}`] : [line];
  });
  if (reason && details.length === 0) details.push(...`${reason.code}: ${reason.message}`.split("\n"));
  const mark = exitCode === 0 ? style.green("✓") : style.red("✖");
  return [
    `${mark} ${member}${output ? style.dim(` → ${output}`) : ""}`,
    ...details.map((line) => `    ${oneLine(line)}`),
  ];
}

function summary({ members, skipped }: WorkspaceDocument, style: Style): string {
  const failed = members.filter(({ exitCode }) => exitCode !== 0).length;
  const others = skipped.length > 0 ? `, ${count(skipped.length, "member")} of other kinds skipped` : "";
  const total = `${count(members.length - failed, "project")} built, ${failed} failed${others}`;
  return [...members.flatMap((member) => unitLines(member, style)), total].join("\n");
}

async function workspaceBuild(
  injected: Injected<typeof services>,
  call: Call,
): Promise<CommandResult<WorkspaceDocument | WorkspacePlan>> {
  const { plugin, input } = call;
  const { fold } = injected;
  const run = await planRun(injected, input, "build");
  if (input.dryRun) return planResult(run.plan);

  const given = await givenParameters(plugin, input);
  const unclaimed = new Set(Object.keys(given));
  const files: PlannedFile[] = [];
  const inputs = input.paramsFile === undefined ? [] : [resolve(plugin.cwd, input.paramsFile)];
  const data = await runUnits(call, run, async (unit, toolchain) => {
    const place = await placeOf(plugin, run, unit);
    const params = await declaredAmong(plugin, { fold, place }, input, given);
    for (const name of Object.keys(params)) unclaimed.delete(name);
    try {
      const built = await buildUnit(
        { call, fold, toolchain, place, params, atRoot: unit.dir === "." },
        run.units.length === 1,
      );
      if (input.output === undefined) return { diagnostics: built.warnings };
      const stem = stemOf(resolve(plugin.cwd, input.output), unit);
      const path = `${stem}.${built.format}`;
      await refuseMove(plugin, path, stem, built);
      const { planned, warnings } = await planFurtherFiles(plugin, stem, basename(stem), built.files);
      files.push(...planned, { path, content: built.output });
      for (const file of built.dataFiles) inputs.push(resolve(place.shownFrom, file));
      const leftOver = warnings.map((warning) => ({ ...warning, file: resolve(plugin.cwd, warning.file) }));
      return { diagnostics: [...built.warnings, ...leftOver], output: pathFrom(plugin.cwd, path) };
    } catch (error) {
      // Not every project need have the lexicon that was asked for.
      if (input.lexicon !== undefined && isChantError(error, "build-empty")) return {};
      throw error;
    }
  });

  // A parameter may be meant for a project that was left out or could not be read.
  const isWhole = run.isWhole && exitCodeOf(data) === 0;
  const [stray] = isWhole ? unclaimed : [];
  if (stray !== undefined) {
    throw new ChantError(OPTION_INVALID, `no project declares the parameter "${stray}"`, {
      remedy: "Check its spelling against buildParams.",
    });
  }
  const { writer } = plugin;
  await writer.apply({ action: "workspace build", files, outputs: outputsOf(files, inputs) });
  return { data, text: (style) => summary(data, style), exitCode: exitCodeOf(data) };
}

export default inject(services, workspaceBuild);
