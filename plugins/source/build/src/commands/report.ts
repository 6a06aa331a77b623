import { reportersService } from "chant-host/contracts/reporters";
import type { RuleDescription } from "chant-host/contracts/reporters";
import { isChantError, pluginDisabled } from "chant-host/plugin";
import type { CommandCall, CommandResult, Plugin } from "chant-host/plugin";
import { pathFrom } from "chant-host/plugin-kit";
import type { BuildDocument, BuildInput, LocatedProblem } from "../../contract.ts";
import type { Sources } from "../project/evaluate.ts";
import { runBuild } from "../project/run.ts";

interface Findings {
  readonly diagnostics: readonly LocatedProblem[];
  readonly waived: BuildDocument["waived"];
}

async function findingsOf(call: CommandCall<BuildInput>, sources: Sources): Promise<Findings> {
  try {
    const { warnings, waived } = await runBuild(call, sources);
    return { diagnostics: warnings, waived };
  } catch (error) {
    if (!isChantError(error)) throw error;
    const { code, message, remedy, location, document } = error;
    if (document.diagnostics) return { waived: [], ...document } as unknown as Findings;
    if (!location) throw error;
    return {
      diagnostics: [{ ...location, ruleId: code, severity: "error", message, remedy: remedy ?? "" }],
      waived: [],
    };
  }
}

/** A project's own policy is in no manifest, so its finding stands for it. */
function ruleOf(
  { catalogue }: Plugin,
  { ruleId, severity, message, remedy }: LocatedProblem,
): RuleDescription {
  const known = catalogue.plugins.map(({ manifest }) => manifest?.codes?.[ruleId]).find(Boolean);
  return {
    name: ruleId,
    description: known?.description ?? message,
    remedy: known?.remedy ?? remedy,
    severity,
  };
}

/** `chant build --report`: the findings through a reporter, in place of the output. */
export async function report(
  call: CommandCall<BuildInput>,
  sources: Sources,
  format: string,
): Promise<CommandResult<Findings>> {
  const { plugin } = call;
  const reporters = await plugin.optional(reportersService);
  if (!reporters) throw pluginDisabled("reporters", 'this needs the plugin "reporters"');
  const textOf = await reporters.select(format);
  const data = await findingsOf(call, sources);
  const { diagnostics, waived } = data;

  const rules = new Map<string, RuleDescription>();
  for (const problem of [...diagnostics, ...waived]) rules.set(problem.ruleId, ruleOf(plugin, problem));
  const pathFromGitRoot = pathFrom(plugin.git.find(plugin.cwd)?.root ?? plugin.cwd, plugin.cwd);
  // No source is quoted, since a finding may be about a password in it.
  const text = textOf({ diagnostics, suppressed: waived, rules, sources: new Map(), pathFromGitRoot });
  return { data, text, exitCode: diagnostics.some(({ severity }) => severity === "error") ? 1 : 0 };
}
