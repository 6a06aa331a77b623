import { recordsService } from "chant-host/contracts/records";
import { ChantError, inject, optional } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, Style, Workspace } from "chant-host/plugin";
import { count, table } from "chant-host/plugin-kit";
import { agentsField, writeScopeService } from "../../contract.ts";
import type { AgentDocument, AgentSession } from "../../contract.ts";
import type { ScopedKind } from "../judge/facts.ts";
import { reaches, sessionLimit, verbsOn } from "../judge/limit.ts";
import { scopedKinds } from "../kinds.ts";
import { membersOf } from "../sessions.ts";
import { ambientSessions } from "../working-tree.ts";
import { governing } from "./governing.ts";

const services = { writeScope: writeScopeService, records: optional(recordsService) };

function findSession(sessions: readonly AgentSession[], name: string | undefined): AgentSession {
  const session = sessions.find((each) => each.name === name);
  if (session) return session;
  const known =
    sessions.length === 0
      ? "The declaration at base has no sessions."
      : `The sessions at base are ${sessions.map((each) => each.name).join(", ")}.`;
  throw name === undefined
    ? new ChantError("usage-invalid", "no session is named", {
        remedy: `Give a name, or set CHANT_AGENT. ${known}`,
      })
    : new ChantError("agent-unknown", `the declaration has no session ${JSON.stringify(name)}`, {
        remedy: known,
      });
}

function scopeOf(
  workspace: Workspace,
  session: AgentSession,
  kinds: readonly ScopedKind[],
): AgentDocument["scope"] {
  const limit = sessionLimit(workspace, session);
  const records = kinds
    .filter((kind) => reaches(limit, kind))
    .map((kind) => ({
      path: kind.file,
      kind: kind.kind,
      name: kind.name,
      member: kind.member,
      verbs: verbsOn(limit, kind),
    }));
  return {
    members: membersOf(session),
    paths: limit.shared.map(({ glob }) => glob),
    records,
    protected: limit.protections.map(({ path, except }) => ({ path, except })),
  };
}

function agentText({ workspace, agent, scope, spec }: AgentDocument, style: Style): string {
  const rows = [
    ...agent.members.map(({ name, dir }) => ["member", name, dir]),
    ...scope.paths.map((glob) => ["shared", glob, ""]),
    ...scope.records.map(({ name, verbs }) => ["records", name, verbs.join(", ") || "may not be written"]),
    ...scope.protected.map(({ path, except }) => [
      "protected",
      path,
      except.length > 0 ? `except ${except.join(", ")}` : "",
    ]),
    ...agent.principals.map((principal) => ["principal", principal, ""]),
  ];
  const source = workspace.scopeFrom === "base" ? "base" : "the working tree";
  const totals = `Session "${agent.name}" of ${workspace.name}, as ${source} declares it. The spec has ${count(spec.records.length, "record")}.`;
  return `${table(style, ["RULE", "NAME", "SCOPE"], rows)}\n\n${totals}`;
}

async function agent(
  { writeScope, records }: Injected<typeof services>,
  { plugin, input }: CommandCall<{ name?: string }>,
): Promise<CommandResult<AgentDocument>> {
  const { workspace, summary } = await governing(plugin, writeScope);
  const session = findSession(workspace.value(agentsField) ?? [], input.name ?? ambientSessions(plugin)[0]);
  const kinds = await scopedKinds(plugin, workspace);
  const members = membersOf(session)
    .flatMap((name) => workspace.member(name) ?? [])
    .map(({ name, dir, kind }) => ({ name, dir, kind }));

  const data: AgentDocument = {
    workspace: summary,
    agent: { name: session.name, member: members[0] ?? null, members, principals: session.principals ?? [] },
    scope: scopeOf(workspace, session, kinds),
    // The spec is what the session works to, not a rule that binds it, so it is the working tree's.
    spec: records && kinds.length > 0 ? await records.spec() : { kinds: [], records: [] },
    reload: [`chant workspace agent ${session.name} --json`, "chant workspace records --current --json"],
  };
  return { data, text: (style) => agentText(data, style) };
}

export default inject(services, agent);
