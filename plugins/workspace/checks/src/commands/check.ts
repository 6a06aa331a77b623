import { join } from "node:path";
import { reportersService } from "chant-host/contracts/reporters";
import type { Diagnostic, Report } from "chant-host/contracts/reporters";
import { ChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult, Plugin } from "chant-host/plugin";
import { count, loadSections, pathFrom } from "chant-host/plugin-kit";
import { checkSectionPoint, checksFailedEvent, checksFinishedEvent } from "../../contract.ts";
import type { CheckDocument, CheckInput } from "../../contract.ts";
import { examine } from "../examine.ts";
import type { Examination } from "../examine.ts";
import { activeOf, suppressedOf } from "../judge.ts";

function passes(diagnostics: readonly Diagnostic[]): boolean {
  return errorsIn(diagnostics).length === 0;
}

function errorsIn(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.filter(({ severity }) => severity === "error");
}

/** Examines the workspace, mends it if asked and examines it again, then applies the baseline. */
async function examineWithOptions(
  plugin: Plugin,
  input: CheckInput,
): Promise<Examination & { fixed?: number }> {
  let examination = await examine(plugin, input);
  let fixed = input.fix ? 0 : undefined;
  if (input.fix && examination.workspace) {
    const { applyFixes } = await import("../fix.ts");
    fixed = await applyFixes(plugin, examination.workspace, examination.findings);
    if (fixed > 0) examination = await examine(plugin, input);
  }
  if (input.baseline === undefined || !examination.workspace) return { ...examination, fixed };
  const { applyBaseline } = await import("../baseline.ts");
  const findings = await applyBaseline(
    plugin,
    input.baseline,
    input.updateBaseline === true,
    examination.findings,
  );
  return { ...examination, findings, fixed };
}

export async function check(call: CommandCall<CheckInput>): Promise<CommandResult<object>> {
  const { input, terminal } = call;
  const plugin =
    input.base === undefined ? call.plugin : await call.plugin.governed({ base: input.base, tolerant: true });
  if (input.list) return (await import("./list.ts")).listChecks(plugin, input.at);
  if (input.updateBaseline && input.baseline === undefined) {
    throw new ChantError("usage-invalid", "--update-baseline needs a file to write", {
      remedy: "Add --baseline <file>.",
    });
  }
  const reporters = await plugin.resolve(reportersService);
  const textOf = await reporters.select(input.format);

  terminal.progress("Running the checks");
  const { place, workspace, rules, findings, fixed } = await examineWithOptions(plugin, input);
  terminal.progress(null);
  const contributions = plugin.contributions(checkSectionPoint, { workspace, input });
  const sections = await loadSections(contributions, (section) =>
    section({ workspace, input: { ...input } }),
  );
  const diagnostics = activeOf(findings);
  const suppressed = suppressedOf(findings);
  const everything = [...sections.contents.flatMap((section) => section.diagnostics ?? []), ...diagnostics];
  const ok = passes(everything);

  const file = place ? pathFrom(plugin.cwd, join(place.tree.root, place.file)) : "chant.workspace.json";
  const declaration = {
    file,
    ok: passes(diagnostics),
    diagnostics,
    suppressed,
    ...sections.merged("declaration"),
  };
  const data: CheckDocument = {
    at: place?.tree.commit ?? null,
    workspace: place && { name: workspace?.name ?? null, root: place.displayRoot },
    ok,
    ...sections.merged("document"),
    fixed,
    declaration: place || findings.length > 0 ? declaration : undefined,
  };
  await plugin.emit(checksFinishedEvent, { workspace: workspace?.name ?? null, ok, diagnostics });

  if (!ok)
    await plugin.emit(checksFailedEvent, {
      workspace: workspace?.name ?? null,
      errors: errorsIn(everything),
    });
  if (!place) terminal.note("There is no chant.workspace.json here. `chant workspace init` proposes one.");
  if (fixed) terminal.note(`Fixed ${count(fixed, "finding")}.`);
  const source =
    workspace?.document.text ??
    (await place?.tree.readText(place.file, { maxBytes: 1_000_000 }).catch(() => null));
  const report: Report = {
    diagnostics: everything,
    suppressed,
    omissions: sections.contents.flatMap((section) => section.omissions ?? []),
    rules: new Map(rules.all.map((rule) => [rule.id, rule])),
    sources: new Map(source ? [[file, source]] : []),
    pathFromGitRoot: pathFrom(place?.repositoryRoot ?? plugin.cwd, plugin.cwd),
  };
  return { data, text: textOf(report), exitCode: ok ? 0 : 1 };
}
