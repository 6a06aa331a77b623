import { liveUnsupported } from "@chant-host/lib/live";
import { extensionsOf } from "@chant-host/lib/objects";
import { boxField } from "chant-host/contracts/boxes";
import { membersService } from "chant-host/contracts/members";
import { ChantError, gitService, workspacesService } from "chant-host/plugin";
import type { CommandCall, CommandResult, JsonObject, Member, Workspace } from "chant-host/plugin";
import type { MemberStatus, StatusDocument, StatusInput, StatusSectionContent } from "../../contract.ts";
import { readCheckout } from "../checkout.ts";
import { loadSections } from "../sections.ts";
import { statusText } from "./status-text.ts";

const ENVIRONMENT_NAME = /^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$/;

function requireEnvironment(name: string | null): void {
  if (name === null || ENVIRONMENT_NAME.test(name)) return;
  throw new ChantError("environment-invalid", `${JSON.stringify(name)} is not an environment's name`, {
    remedy: "Use 1 to 100 letters, digits, dots, underscores or hyphens, starting with a letter or digit.",
  });
}

function merge(parts: readonly (object | undefined)[]): Record<string, unknown> {
  return Object.assign({}, ...parts) as Record<string, unknown>;
}

function memberStatus(
  workspace: Workspace,
  member: Member,
  fields: JsonObject | null,
  sections: readonly StatusSectionContent[],
): MemberStatus {
  const { name, dir, kind } = member;
  const block = workspace.value(boxField, member);
  const box = block && merge([...sections.map((section) => section.box?.(member)), extensionsOf(block)]);
  const added = merge(sections.map((section) => section.member?.(member)));
  return { name, dir, kind, fields, readable: true, ...added, box: box ?? null, ...extensionsOf(member.raw) };
}

export async function status({
  plugin,
  input,
}: CommandCall<StatusInput>): Promise<CommandResult<StatusDocument>> {
  if (input.live) throw liveUnsupported("--live");
  const { env, compareTo = null } = input;
  [env, compareTo].forEach(requireEnvironment);
  const workspace = await (await plugin.resolve(workspacesService)).read();
  const repository = (await plugin.resolve(gitService)).open(workspace.root);
  const [checkout, sections, kinds] = await Promise.all([
    readCheckout(repository),
    loadSections(plugin, { workspace, env, compareTo }),
    plugin.resolve(membersService),
  ]);

  const members: MemberStatus[] = [];
  for (const member of workspace.members)
    members.push(memberStatus(workspace, member, await kinds.fields(workspace, member), sections));

  const { name, displayRoot: root, file } = workspace;
  const data: StatusDocument = {
    env,
    compareTo,
    workspace: { name, root, file, ...extensionsOf(workspace.document.value) },
    checkout,
    ...merge(sections.map((section) => section.document)),
    members,
    summary: {
      members: members.length,
      unreadable: members.filter(({ readable }) => !readable).length,
      ...merge(sections.map((section) => section.summary)),
    },
  };
  return { data, text: (style) => statusText(data, sections, style) };
}
