import { governingWorkspace } from "@chant-host/lib/governing";
import { identityService } from "chant-host/contracts/identity";
import { agentsField, writeScopeField, writeScopeService } from "chant-host/contracts/write-scope";
import type { Judge } from "chant-host/contracts/write-scope";
import { pluginDisabled } from "chant-host/plugin";
import type { ChantError, GovernedPlugin, Plugin, Rules } from "chant-host/plugin";
import type { ChangesDocument, ChangesInput, ScopeReport } from "../contract.ts";
import { judgeCoverage } from "./coverage/coverage.ts";
import { describeRange } from "./git/range.ts";
import { judgeCommits } from "./scope/commits.ts";
import { requireAttested, withinScope } from "./scope/tests.ts";
import type { Subject } from "./subject.ts";

function disabledAtBase(option: string, id: string): ChantError {
  return pluginDisabled(id, `${option} needs plugin "${id}", which is disabled at base`, { atBase: true });
}

/** Null when the declaration limits nobody, and no session was asked for. */
export async function judgeOf(plugin: Plugin, rules: Rules, input: ChangesInput): Promise<Judge | null> {
  const workspace = governingWorkspace(rules);
  const statesRules = workspace.value(writeScopeField) ?? workspace.value(agentsField);
  if (!statesRules && input.as === undefined) return null;
  const service = await plugin.optional(writeScopeService);
  if (!service) throw disabledAtBase("--as", "write-scope");
  return service.judge(rules);
}

async function judgeScope(
  plugin: GovernedPlugin,
  subject: Subject,
  input: ChangesInput,
): Promise<ScopeReport | null> {
  const { rules } = plugin;
  const judge = await judgeOf(plugin, rules, input);
  if (!judge && !input.require) return null;
  const trust = (await (await plugin.optional(identityService))?.trust(rules)) ?? null;
  if (!trust && input.require) throw disabledAtBase("--require", "identity");

  const inScope = withinScope(subject.repository, governingWorkspace(rules).displayRoot);
  const tests = input.require ? [requireAttested, inScope] : [inScope];
  return judgeCommits(subject, { base: rules.base, trust, judge, tests });
}

/** Judges a change by the rules of a base that loads. */
export async function judgeChanges(
  plugin: GovernedPlugin,
  subject: Subject,
  input: ChangesInput,
): Promise<ChangesDocument> {
  const workspace = governingWorkspace(plugin.rules);
  const [coverage, scope] = await Promise.all([
    judgeCoverage(plugin, workspace, subject, input),
    judgeScope(plugin, subject, input),
  ]);
  const failsCoverage = coverage.severity === "fail" && coverage.findings.length > 0;
  return {
    workspace: { name: workspace.name, root: workspace.displayRoot },
    range: describeRange(subject.range),
    ...coverage,
    scope,
    repair: null,
    ok: !failsCoverage && (scope?.findings.length ?? 0) === 0,
  };
}
