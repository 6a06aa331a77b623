import { resolve } from "node:path";
import { lintCommand } from "chant-host/contracts/lint";
import { reportersService } from "chant-host/contracts/reporters";
import type { Diagnostic, Report, Reporters, RuleDescription } from "chant-host/contracts/reporters";
import { inject, optional, pluginDisabled } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, Plugin, Style, Workspace } from "chant-host/plugin";
import { oneLine, parseJson, pathFrom } from "chant-host/plugin-kit";
import type {
  Toolchain,
  UnitResult,
  WorkspaceDocument,
  WorkspaceLintInput,
  WorkspacePlan,
} from "../../contract.ts";
import { withFinalNewline } from "../project/format.ts";
import { planResult, planRun, planServices } from "../workspace/plan.ts";
import { exitCodeOf, flagsOf, runToolchain, runUnits, toolchainFailure } from "../workspace/run.ts";
import type { Outcome } from "../workspace/run.ts";

const services = { ...planServices, reporters: optional(reportersService) };

type Call = CommandCall<WorkspaceLintInput>;
type Rules = Map<string, RuleDescription>;
type Render = Awaited<ReturnType<Reporters["select"]>>;

/** GitHub refuses a file with more. */
const MAX_SARIF_RUNS = 20;
/** These would say that no problems were found. */
const PROSE_FORMATS = [undefined, "stylish", "markdown"];
const NOTHING_TO_LINT = "There is nothing to lint.";
const PLAIN: Style = { bold: String, dim: String, red: String, green: String, yellow: String, cyan: String };

/** What marks a report in each built-in format: stylish, github, markdown, sarif and json. */
const REPORT_MARKS = [
  /(?:^|\n)(?:✓ No problems found|[✖⚠] \d+ (?:error|warning).*(?:\n.*--fix)?)\n$/,
  /^(?:::(?:error|warning|notice) file=|\n$)/,
  /^(?:No problems found\.\n$|\*\*\d+ errors?, \d+ warnings?\*\*\n)/,
  /"driver": \{\n +"name": "chant",/,
  /^\{\n {2}"workspace": \{[^}]*\},\n {2}"members": \[[^]*\n {2}"skipped": \[/,
];

function isReport(content: Buffer): boolean {
  const text = content.toString();
  return text === `${NOTHING_TO_LINT}\n` || REPORT_MARKS.some((mark) => mark.test(text));
}

async function lintHere({ plugin, input }: Call, directory: string, rules: Rules): Promise<Outcome> {
  const { commands } = plugin;
  const { data, exitCode } = await commands.run(
    lintCommand,
    { rootOnly: true, fix: input.fix },
    { cwd: directory },
  );
  for (const [id, rule] of Object.entries(data.rules)) rules.set(id, rule);
  return { exitCode, diagnostics: data.diagnostics };
}

async function lintWithOther(
  call: Call,
  toolchain: Toolchain,
  directory: string,
  atRoot: boolean,
): Promise<Outcome> {
  const { fix, param, paramsFile } = call.input;
  const file = paramsFile && resolve(call.plugin.cwd, paramsFile);
  const flags = flagsOf({ format: "json", fix, param, "params-file": file, "root-only": atRoot });
  const result = await runToolchain(call, toolchain, directory, ["lint", ".", ...flags]);
  const printed = parseJson(result.stdout);
  if (!Array.isArray(printed) || result.exitCode === null) throw toolchainFailure(toolchain, result);
  return { exitCode: result.exitCode, diagnostics: printed as Diagnostic[] };
}

/** A project that could not be linted is a finding at its entry, so that no format passes it in silence. */
function findingsOf(
  workspace: Workspace,
  { member, diagnostics, reason }: UnitResult,
): readonly Diagnostic[] {
  if (!reason || diagnostics.length > 0) return diagnostics;
  const location = workspace.document.locate(workspace.entry(member.split(":")[0] ?? "")?.pointer ?? "");
  const message = oneLine(`${member}: ${reason.message}`);
  return [{ ...location, file: workspace.file, ruleId: reason.code, severity: "error", message }];
}

async function reportOf(
  plugin: Plugin,
  workspace: Workspace,
  results: readonly UnitResult[],
  rules: Rules,
): Promise<Report> {
  const findings = results.flatMap((result) => findingsOf(workspace, result));
  const shown = (file: string): string => pathFrom(plugin.cwd, resolve(workspace.root, file));
  const sources = new Map<string, string>();
  for (const file of new Set(findings.map((finding) => finding.file))) {
    if (file.endsWith(".ts"))
      sources.set(shown(file), (await workspace.tree.readText(file).catch(() => null)) ?? "");
  }
  return {
    diagnostics: findings.map((finding) => ({ ...finding, file: shown(finding.file) })),
    suppressed: [],
    rules,
    sources,
    pathFromGitRoot: pathFrom(workspace.repositoryRoot ?? workspace.root, plugin.cwd),
  };
}

/** One run for each project, so that a forge keeps their results apart. */
function sarifByProject(render: Render, reports: readonly [UnitResult, Report][], whole: Report): string {
  const logOf = (report: Report): { runs: object[] } =>
    JSON.parse(render(report)?.(PLAIN) ?? "") as { runs: object[] };
  const runs = reports.map(([{ member, dir }, report]) => {
    return { ...logOf(report).runs[0], automationDetails: { id: `${member}/` }, properties: { member, dir } };
  });
  return JSON.stringify(
    { ...logOf({ ...whole, diagnostics: [] }), ...(runs.length > 0 && { runs }) },
    null,
    2,
  );
}

async function selectReporter(reporters: Reporters | null, { input }: Call): Promise<Render> {
  if (reporters) return reporters.select(input.format);
  throw pluginDisabled("reporters", 'this needs the plugin "reporters"');
}

async function workspaceLint(
  injected: Injected<typeof services>,
  call: Call,
): Promise<CommandResult<WorkspaceDocument | WorkspacePlan>> {
  const { plugin, input } = call;
  const render = await selectReporter(injected.reporters, call);
  const run = await planRun(injected, input, "lint");
  if (input.dryRun) return planResult(run.plan);

  const rules: Rules = new Map();
  const data = await runUnits(call, run, (unit, toolchain, directory) =>
    toolchain.source === "reader"
      ? lintHere(call, directory, rules)
      : lintWithOther(call, toolchain, directory, unit.dir === "."),
  );

  if (input.member !== undefined)
    for (const { name, reason } of data.skipped)
      call.terminal.note(`${name} was not linted: ${reason.message}`);

  const whole = await reportOf(plugin, run.workspace, data.members, rules);
  let text = render(whole);
  if (data.members.length === 0 && PROSE_FORMATS.includes(input.format)) text = () => NOTHING_TO_LINT;
  if (input.format === "sarif" && data.members.length <= MAX_SARIF_RUNS) {
    const reports: [UnitResult, Report][] = [];
    for (const result of data.members)
      reports.push([result, await reportOf(plugin, run.workspace, [result], rules)]);
    text = () => sarifByProject(render, reports, whole);
  }
  if (input.output === undefined) return { data, text, exitCode: exitCodeOf(data) };

  const content = withFinalNewline(text?.(PLAIN) ?? JSON.stringify(data, null, 2));
  const files = [{ path: resolve(plugin.cwd, input.output), content }];
  const { writer } = plugin;
  await writer.apply({ action: "workspace lint", files, outputs: { recognises: isReport } });
  return { data, raw: "", exitCode: exitCodeOf(data) };
}

export default inject(services, workspaceLint);
