import type { OutputCheck } from "chant-host/contracts/build";
import { workflowsService } from "chant-host/contracts/lexicon-github";
import { entryOf, runRules } from "chant-host/lexicon-kit";
import type { Cursor, OutputRule } from "chant-host/lexicon-kit";
import { inject } from "chant-host/plugin";
import { GITHUB_ONLY, isLocated, locateAction, MAYBE_GITHUB_ONLY } from "./actions.ts";
import { IGNORED_KEYS } from "./adapt.ts";
import type { AdaptedWorkflow } from "./adapt.ts";
import type { Settings } from "./settings.ts";

const HOSTED = /^(ubuntu|windows|macos)-(latest|slim|\d)/i;

function stepsIn(list: Cursor): Cursor[] {
  return list.items().flatMap((step) => [step, ...stepsIn(step.at("parallel"))]);
}

/** The values that a job's matrix gives to its `runs-on`. They aren't mapped, since conditions may compare them. */
function matrixLabels(job: Cursor): Cursor[] {
  const matrix = job.at("strategy", "matrix");
  const keys = job
    .at("runs-on")
    .strings()
    .flatMap(({ text }) => text.match(/(?<=\bmatrix\.)[\w.-]+/g) ?? []);
  const rows = [matrix, ...matrix.at("include").items()];
  return keys.flatMap((key) => {
    const [dimension = "", ...below] = key.split(".");
    const values = rows.flatMap((row) => row.at(dimension).items());
    return values.flatMap((value) => value.at(...below).strings());
  });
}

/** They judge each workflow as the source has it, where the paths lead to the right lines. */
function rulesFor({ actionsRoot, runnerLabels }: Settings): Record<string, OutputRule> {
  return {
    "forgejo-key-dropped": {
      *check(workflow) {
        for (const holder of [workflow, ...workflow.at("jobs").members()])
          for (const [key, effect] of Object.entries(IGNORED_KEYS))
            if (holder.at(key).exists)
              yield [holder.at(key), `Forgejo ignores this, so it is left out and ${effect}`];
      },
    },
    WFJ010: {
      *check(workflow) {
        const jobs = workflow.at("jobs").members();
        const users = jobs.flatMap((job) => [job, ...stepsIn(job.at("steps"))]);
        for (const uses of users.flatMap((user) => user.at("uses").strings())) {
          const written = locateAction(uses.text, actionsRoot);
          if (GITHUB_ONLY.test(written))
            yield [uses, `${uses.text} works only on GitHub, while @v4 has a fork for Forgejo`];
          else if (MAYBE_GITHUB_ONLY.test(written))
            yield [
              uses,
              `${uses.text} works only on GitHub if it is version 4 or later; pin Forgejo's fork by its URL`,
            ];
          else if (!isLocated(written))
            yield [uses, `Forgejo looks for ${uses.text} on its default host of actions, which may lack it`];
        }
      },
    },
    WFJ011: {
      *check(workflow) {
        for (const job of workflow.at("jobs").members()) {
          const stated = job.at("runs-on").strings();
          for (const label of stated)
            if (HOSTED.test(label.text) && entryOf(runnerLabels, label.text) === undefined)
              yield [label, `${label.text} is one of GitHub's runners, so this job may wait for ever`];
          for (const label of matrixLabels(job))
            if (HOSTED.test(label.text) && entryOf(runnerLabels, label.text) !== label.text)
              yield [
                label,
                `${label.text} is one of GitHub's runners, and a label in a matrix is not mapped`,
              ];
        }
      },
    },
  };
}

const check: OutputCheck = inject({ github: workflowsService }, async ({ plugin, github }, input) => {
  const workflows = input.items as readonly AdaptedWorkflow[];
  const [first] = workflows;
  if (!first) return [];
  const originals = { ...input, items: workflows.map(({ original }) => original) };
  return [...runRules(plugin, rulesFor(first.settings), originals), ...(await github.check(originals))];
});

export default check;
