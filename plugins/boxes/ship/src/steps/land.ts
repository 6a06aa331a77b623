import { historyService } from "chant-host/contracts/history";
import type { StepContext } from "chant-host/contracts/ops";
import { argumentsOf, stepFailed } from "chant-host/lexicon-kit";
import { inject } from "chant-host/plugin";
import type { Injected } from "chant-host/plugin";
import { keepTree, readCommit } from "chant-host/plugin-kit/git";
import { stagedOnly } from "../../../shared/index-state.ts";
import { settingOf } from "./setting.ts";

const services = { histories: historyService };

const STAGED_REF = "refs/chant/staged";

/** Puts the commit on the branch, as `git commit --all` would have. No file on disk changes. */
async function shipLand(
  { plugin, histories }: Injected<typeof services>,
  context: StepContext,
): Promise<object> {
  const { commit } = await argumentsOf<{ commit: string }>(plugin, "land", context);
  const { repository, workspace, branch, head, waitingRef } = await settingOf(plugin, histories, context);
  if (commit === head) return { commit };
  if ((await readCommit(repository, commit))?.parents[0] !== head)
    throw stepFailed(`${branch} has moved since ${commit.slice(0, 12)} was made`, "Run the Op again.");

  const staged = await stagedOnly(repository, head, commit);
  if (staged) {
    await keepTree(repository, STAGED_REF, staged, `The index before ${commit.slice(0, 12)} was shipped`);
    context.log(`what only the index had is kept at ${STAGED_REF}`);
  }

  // The index goes first: if this is cut short, the work looks staged and not undone.
  await repository.run(["reset", "--quiet", commit, "--", "."], { cwd: workspace.root });
  const input = `update refs/heads/${branch} ${commit} ${head}\ndelete ${waitingRef}\n`;
  await repository.run(["update-ref", "-m", "chant ship", "--stdin"], { input });
  return { commit };
}

export default inject(services, shipLand);
