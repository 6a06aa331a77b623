import { ChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult, Style } from "chant-host/plugin";
import { count, milliseconds } from "chant-host/plugin-kit";
import { defaultRemote } from "chant-host/plugin-kit/git";
import { commitGreenEvent, commitRevokedEvent } from "../../contract.ts";
import type { TickDocument, TickedCommit, TickInput } from "../../contract.ts";
import { decideAll } from "../decisions.ts";
import { connectToForge } from "../forges/select.ts";
import type { Commit } from "../git/history.ts";
import { Remote } from "../git/remote.ts";
import { openProject } from "../project.ts";

const RESULTS = { pushed: "pushed", planned: "would push", raced: "another tick pushed" };

/** It filters the whole chain, since one commit with a wrong clock would end a walk that stopped early. */
function within(window: string, commits: readonly Commit[]): string[] {
  const since = Date.now() - (milliseconds(window) ?? 0);
  return commits.filter(({ committed }) => committed.getTime() >= since).map(({ sha }) => sha);
}

function outcomeOf({ tag, result, settled, error }: TickedCommit): string {
  if (settled) return "settled";
  if (error) return `${error.message} (${error.code}). ${error.remedy ?? ""}`;
  return result ? `${RESULTS[result]} ${tag}` : "";
}

function tickText({ branch, window, dryRun, commits }: TickDocument, style: Style): string {
  const lines = commits.map((commit) =>
    `${style.dim(commit.sha.slice(0, 12))}  ${commit.verdict.padEnd(9)}  ${outcomeOf(commit)}`.trimEnd(),
  );
  const amountOf = (wanted: TickedCommit["result"]): number =>
    commits.filter(({ result }) => result === wanted).length;
  const unread = commits.filter(({ error }) => error).length;
  const totals = [
    `${branch}: ${count(commits.length, "commit")} in the last ${window}`,
    dryRun ? `${count(amountOf("planned"), "tag")} due` : count(amountOf("pushed"), "new tag"),
    ...(amountOf("raced") > 0 ? [`${amountOf("raced")} pushed by another tick`] : []),
    ...(unread > 0 ? [`${unread} unread`] : []),
  ].join(", ");
  return [...lines, totals].join("\n");
}

export default async function tick(call: CommandCall<TickInput>): Promise<CommandResult<TickDocument>> {
  const { plugin, terminal } = call;
  const { all = false, dryRun = false } = call.input;
  const project = await openProject(plugin);
  const forge = await connectToForge(call, project.policy.branch);
  const name = await defaultRemote(project.repository);
  if (name === null) {
    throw new ChantError("ci-remote-missing", 'there is no remote "origin", and no single other one', {
      remedy: "Add it with `git remote add origin <url>`.",
    });
  }
  const remote = new Remote(name, project, plugin);
  const { policy, commits: chain, tags, unshared } = await (dryRun ? remote.preview() : remote.fetch());
  if (unshared.length > 0)
    terminal.note(`These tags are not on ${name}, so they count only in this clone: ${unshared.join(", ")}`);

  const decisions = await decideAll(within(policy.window, chain), { policy, tags, forge, terminal, all });
  const due = decisions.flatMap(({ tag }) => tag ?? []);
  const push = dryRun || due.length === 0 ? null : await remote.push(due);
  const commits = decisions.map(({ tag, ...decision }): TickedCommit => {
    if (!tag) return { ...decision, tag: null, result: null };
    const result = push?.raced.has(tag.name) ? "raced" : "pushed";
    return { ...decision, tag: tag.name, result: dryRun ? "planned" : result };
  });
  for (const { sha, tag, verdict, result } of commits.toReversed()) {
    if (result === "pushed" && tag && !push?.missing.includes(tag))
      await plugin.emit(verdict === "pass" ? commitGreenEvent : commitRevokedEvent, {
        branch: policy.branch,
        sha,
        tag,
      });
  }
  if (push?.refusal) throw push.refusal;
  const data = { branch: policy.branch, window: policy.window, remote: name, dryRun, commits };
  const exitCode = commits.some(({ error }) => error) ? 1 : 0;
  return { data, text: (style) => tickText(data, style), exitCode };
}
