import { defaultRemote } from "@chant-host/lib/git/refs";
import { count } from "@chant-host/lib/text";
import { ChantError, writerService } from "chant-host/plugin";
import type { CommandCall, CommandResult, Style } from "chant-host/plugin";
import type { ForgeClient, GreenPolicy, TickDocument, TickedCommit } from "../../contract.ts";
import { connectToForge } from "../forges/select.ts";
import { firstParents } from "../git/history.ts";
import { Remote } from "../git/remote.ts";
import { dueTag, tagName } from "../git/tags.ts";
import type { Tag } from "../git/tags.ts";
import { openProject } from "../project.ts";
import type { Project } from "../project.ts";
import { judge } from "../verdict.ts";

const UNIT_MS: Readonly<Record<string, number>> = { m: 60_000, h: 3_600_000, d: 86_400_000 };
const RESULTS = { pushed: "pushed", planned: "would push", raced: "another tick pushed" };

interface Decision {
  readonly sha: string;
  readonly verdict: TickedCommit["verdict"];
  readonly tag: Tag | null;
}

/** It filters the whole chain, since one commit with a wrong clock would end a walk that stopped early. */
async function commitsInWindow({ repository, policy }: Project, ref: string): Promise<string[]> {
  const since = Date.now() - Number.parseInt(policy.window) * (UNIT_MS[policy.window.slice(-1)] ?? 0);
  const commits = await firstParents(repository, ref);
  return commits.filter(({ committed }) => committed.getTime() >= since).map(({ sha }) => sha);
}

async function decide(
  sha: string,
  policy: GreenPolicy,
  tags: ReadonlySet<string>,
  forge: ForgeClient,
): Promise<Decision> {
  if (tags.has(tagName("revoked", sha))) return { sha, verdict: "revoked", tag: null };
  const judgement = judge(policy, await forge.checkRuns(sha));
  const tag = dueTag(sha, policy.branch, judgement, tags.has(tagName("green", sha)));
  return { sha, verdict: judgement.verdict, tag };
}

function tickText({ branch, window, dryRun, commits }: TickDocument, style: Style): string {
  const lines = commits.map(({ sha, verdict, tag, result }) => {
    const action = result ? `${RESULTS[result]} ${tag}` : "";
    return `${style.dim(sha.slice(0, 12))}  ${verdict.padEnd(9)}  ${action}`.trimEnd();
  });
  const amountOf = (wanted: TickedCommit["result"]): number =>
    commits.filter(({ result }) => result === wanted).length;
  const totals = [
    `${branch}: ${count(commits.length, "commit")} in the last ${window}`,
    dryRun ? `${count(amountOf("planned"), "tag")} due` : count(amountOf("pushed"), "new tag"),
    ...(amountOf("raced") > 0 ? [`${amountOf("raced")} pushed by another tick`] : []),
  ].join(", ");
  return [...lines, totals].join("\n");
}

export default async function tick(
  call: CommandCall<{ forge?: string; dryRun?: boolean }>,
): Promise<CommandResult<TickDocument>> {
  const { plugin, terminal } = call;
  const { dryRun = false } = call.input;
  const project = await openProject(plugin);
  const forge = await connectToForge(call);
  const name = await defaultRemote(project.repository);
  if (name === null) {
    throw new ChantError("ci-remote-missing", 'there is no remote "origin", and no single other one', {
      remedy: "Add it with `git remote add origin <url>`.",
    });
  }
  const remote = new Remote(name, project, await plugin.resolve(writerService));
  const tags = await remote.fetch();

  // One request at a time, as GitHub asks of its clients.
  const decisions: Decision[] = [];
  for (const sha of await commitsInWindow(project, remote.branchRef)) {
    terminal.progress(`Reading the checks of ${sha.slice(0, 12)}`);
    decisions.push(await decide(sha, project.policy, tags, forge));
  }
  terminal.progress(null);

  const due = decisions.flatMap(({ tag }) => tag ?? []);
  const raced = dryRun || due.length === 0 ? new Set() : await remote.push(due);
  const commits = decisions.map(({ sha, verdict, tag }): TickedCommit => {
    if (!tag) return { sha, verdict, tag: null, result: null };
    const result = raced.has(tag.name) ? "raced" : "pushed";
    return { sha, verdict, tag: tag.name, result: dryRun ? "planned" : result };
  });
  const { branch, window } = project.policy;
  const data = { branch, window, remote: name, dryRun, commits };
  return { data, text: (style) => tickText(data, style) };
}
