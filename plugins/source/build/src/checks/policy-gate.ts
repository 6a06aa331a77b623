import { resolve } from "node:path";
import { foldService, policyFiles } from "chant-host/contracts/fold";
import type { StepContext } from "chant-host/contracts/ops";
import { argumentsOf, stepFailed } from "chant-host/lexicon-kit";
import { inject } from "chant-host/plugin";
import type { Injected } from "chant-host/plugin";
import { count, oneLine } from "chant-host/plugin-kit";
import { directoryFor } from "../../../shared/project-files.ts";
import { evaluateProject } from "../project/evaluate.ts";
import { projectPlace } from "../project/place.ts";
import { positionText } from "../project/problems.ts";
import { serialise } from "../project/serialise.ts";
import { judge } from "../project/verdict.ts";
import { runPolicies } from "./policies.ts";

const services = { fold: foldService };

/** The Op step. A project that doesn't build, or gives its policies nothing to judge, doesn't pass. */
async function policyGate(
  { plugin, fold }: Injected<typeof services>,
  context: StepContext,
): Promise<object> {
  const { path = ".", env } = await argumentsOf<{ path?: string; env?: string }>(
    plugin,
    "policy-gate",
    context,
  );
  const place = await projectPlace(plugin, directoryFor(plugin, resolve(context.dir, path)), true);
  const request = {
    fold,
    place,
    options: { env },
    params: {},
    onOutput: (line: string) => context.log(line),
  };
  const evaluated = await evaluateProject(plugin, request);
  if (policyFiles(evaluated.config).length === 0)
    throw stepFailed(
      `the project at ${path} has no policies`,
      "List them under lint.policies in its config.",
    );

  const { lexicons, outputs, problems } = await serialise(plugin, evaluated, request);
  if (outputs.size === 0) throw stepFailed(`${path} holds no resources`, "Give the path of the sources.");
  const built = { outputs, env: env ?? evaluated.config.settings.ownership?.env };
  const found = await runPolicies(plugin, built, evaluated, request);
  const all = { lexicons, problems: [...problems, ...found.problems] };
  const { diagnostics } = await judge(all, found.located, evaluated, request);

  for (const problem of diagnostics)
    context.log(
      oneLine(`${problem.severity}: ${problem.ruleId}: ${positionText(problem)}: ${problem.message}`),
    );
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const [first] = errors;
  if (!first) return {};
  throw stepFailed(
    `${count(errors.length, "error")}, starting with ${first.ruleId}: ${first.message}`,
    first.remedy,
  );
}

export default inject(services, policyGate);
