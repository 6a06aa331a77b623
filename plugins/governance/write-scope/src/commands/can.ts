import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { ChantError, inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, Plugin, Style, Workspace } from "chant-host/plugin";
import { oneLine, pathFrom } from "chant-host/plugin-kit";
import { gitAddress } from "../../../shared/git-author.ts";
import { writeScopeService } from "../../contract.ts";
import type { CanDocument, CanInput, Judge, PathWrite, WriterClaim, WriterScope } from "../../contract.ts";
import { ambientSessions, judgeFile } from "../working-tree.ts";
import { governing } from "./governing.ts";

const services = { writeScope: writeScopeService };

type Answer = CanDocument["paths"][number];

/** A misspelt session would be taken for a person, and get a yes that it must not. */
async function refuseMisspelling(plugin: Plugin, judge: Judge, name: string): Promise<void> {
  if (/[@:]/.test(name) || judge.scopeOf({ principal: name, sessions: [] }).class !== "human") return;
  const meant = plugin.json.closest(name, judge.agents);
  if (meant === undefined) return;
  throw new ChantError("agent-unknown", `the declaration has no session ${JSON.stringify(name)}`, {
    remedy: `Did you mean "${meant}"?`,
  });
}

/** By default, the writer of a commit made now. */
async function claimOf(plugin: Plugin, judge: Judge, as: string | undefined): Promise<WriterClaim> {
  if (as === undefined) {
    const repository = plugin.git.find();
    return {
      principal: repository && (await gitAddress(repository, "AUTHOR")),
      sessions: ambientSessions(plugin),
    };
  }
  if (judge.agents.includes(as)) return { principal: null, sessions: [as] };
  await refuseMisspelling(plugin, judge, as);
  return { principal: as, sessions: [] };
}

/** The question is about any edit at all, so the file's versions are unknown. */
function intendedWrite(file: string, verb: CanInput["verb"]): Omit<PathWrite, "path" | "isLink"> {
  const unknown = { previous: (): null => null, content: (): null => null };
  if (verb === "delete") return { change: "deleted", ...unknown };
  return { change: existsSync(file) ? "modified" : "added", verb, ...unknown };
}

async function answer(
  workspace: Workspace,
  scope: WriterScope,
  file: string,
  input: CanInput,
): Promise<Answer> {
  const path = pathFrom(workspace.root, file);
  const {
    code,
    verb,
    message,
    rule: pointer,
  } = await judgeFile(workspace, scope, file, intendedWrite(file, input.verb));
  const rule =
    pointer === null
      ? null
      : { pointer, file: workspace.file, line: workspace.document.locate(pointer).line };
  return {
    path,
    member: workspace.ownerOf(path)?.name ?? null,
    allowed: code === null,
    code,
    verb,
    message,
    rule,
  };
}

function answerLine({ allowed, message, rule }: Answer, style: Style): string {
  const word = allowed ? style.green("yes") : style.red("no ");
  const source = rule ? style.dim(`  (${rule.file}:${rule.line}, ${rule.pointer})`) : "";
  return `${word}  ${oneLine(message)}${source}`;
}

async function can(
  { writeScope }: Injected<typeof services>,
  { plugin, input }: CommandCall<CanInput>,
): Promise<CommandResult<CanDocument>> {
  const { workspace, judge, summary } = await governing(plugin, writeScope);
  const claim = await claimOf(plugin, judge, input.as);
  const scope = judge.scopeOf(claim);
  const paths = await Promise.all(
    input.path.map((path) => answer(workspace, scope, resolve(plugin.cwd, path), input)),
  );
  const ok = paths.every(({ allowed }) => allowed);
  return {
    data: {
      workspace: summary,
      writer: { principal: claim.principal, class: scope.class, agent: scope.agent },
      paths,
      ok,
    },
    text: (style) => paths.map((each) => answerLine(each, style)).join("\n"),
    exitCode: ok ? 0 : 1,
  };
}

export default inject(services, can);
