import { isDeepStrictEqual } from "node:util";
import { isChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult, Style } from "chant-host/plugin";
import { table } from "chant-host/plugin-kit";
import { defaultRemote } from "chant-host/plugin-kit/git";
import type { CheckRun, CiStatusDocument, GreenPolicy, JudgedPhase, Verdict } from "../../contract.ts";
import { connectToForge } from "../forges/select.ts";
import { Remote } from "../git/remote.ts";
import { listTags, tagName } from "../git/tags.ts";
import { openProject } from "../project.ts";
import type { Project } from "../project.ts";
import { judgeCommit } from "../verdict.ts";

const COLOURS: Readonly<Record<Verdict, keyof Style>> = { pass: "green", fail: "red", undecided: "yellow" };

function runCells({ name, isPattern, id, conclusion, url }: CheckRun, among: readonly CheckRun[]): string[] {
  const hasNamesake = among.some((other) => other.name === name && other.id !== id);
  const result = conclusion ?? (isPattern ? "not started" : "not finished");
  return [name, hasNamesake ? `${result} (${url ?? `run ${id}`})` : result];
}

function phaseRows({ name, required, verdict, runs, unmatched }: JudgedPhase, style: Style): string[][] {
  const heading = [required ? name : `${name} (optional)`, style[COLOURS[verdict]](verdict)];
  const lines = [
    ...runs.map((run) => runCells(run, runs)),
    ...unmatched.map((pattern) => [pattern, style.yellow("matches no run")]),
  ];
  return lines.map((cells, index) => [...(index === 0 ? heading : ["", ""]), ...cells]);
}

function statusText({ commit, verdict, tags, phases, otherRuns }: CiStatusDocument, style: Style): string {
  const rows = [
    ...phases.flatMap((phase) => phaseRows(phase, style)),
    ...otherRuns.map((run) => [style.dim("(in no phase)"), "", ...runCells(run, otherRuns)]),
  ];
  const held = (["green", "revoked"] as const).filter((kind) => tags[kind]);
  const tagged = held.length > 0 ? `tagged ${held.join(" and ")}` : "no tag in this clone";
  const totals = `${commit.slice(0, 12)}: ${style[COLOURS[verdict]](verdict)}, ${tagged}`;
  return `${table(style, ["PHASE", "VERDICT", "RUN", "RESULT"], rows)}\n\n${totals}`;
}

/** A tick's rules. Where a tick has none yet, the working tree's can be tried out. */
async function policyToShow(
  { plugin, terminal }: CommandCall<object>,
  project: Project,
): Promise<GreenPolicy> {
  const name = await defaultRemote(project.repository);
  if (name === null) return project.policy;
  try {
    const policy = await new Remote(name, project, plugin).policy();
    if (!isDeepStrictEqual(policy, project.policy))
      terminal.note(`These are the rules of ${name}/${policy.branch}. The working tree has others.`);
    return policy;
  } catch (error) {
    if (!isChantError(error, "ci-green-undeclared") && !isChantError(error, "ci-branch-unknown")) throw error;
    terminal.note(`These are the working tree's rules, which no tick goes by: ${error.message}`);
    return project.policy;
  }
}

export default async function status(
  call: CommandCall<{ rev?: string; forge?: string }>,
): Promise<CommandResult<CiStatusDocument>> {
  const project = await openProject(call.plugin);
  const { repository } = project;
  const commit = await repository.resolve(call.input.rev ?? "HEAD");
  const forge = await connectToForge(call, project.policy.branch);
  const policy = await policyToShow(call, project);
  const [judgement, names] = await Promise.all([
    judgeCommit(policy, forge, commit, { everyRun: true }),
    listTags(repository),
  ]);
  const tags = { green: names.has(tagName("green", commit)), revoked: names.has(tagName("revoked", commit)) };
  const data = { commit, tags, ...judgement };
  return { data, text: (style) => statusText(data, style) };
}
