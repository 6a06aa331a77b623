import { historyService } from "chant-host/contracts/history";
import { membersService } from "chant-host/contracts/members";
import type { Members } from "chant-host/contracts/members";
import { ChantError, inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Member, Workspace } from "chant-host/plugin";
import { ENVIRONMENT_NAME, extensionsOf, loadSections } from "chant-host/plugin-kit";
import type { Sections } from "chant-host/plugin-kit";
import { liveUnsupported } from "../../../shared/live.ts";
import { statusSectionPoint } from "../../contract.ts";
import type { MemberStatus, StatusDocument, StatusInput, StatusSectionContent } from "../../contract.ts";
import { readCheckout } from "../checkout.ts";
import { statusText } from "./status-text.ts";

const services = { kinds: membersService, histories: historyService };

function requireEnvironment(name: string | null): void {
  if (name === null || ENVIRONMENT_NAME.test(name)) return;
  throw new ChantError("environment-invalid", `${JSON.stringify(name)} is not an environment's name`, {
    remedy: "Use 1 to 100 letters, digits, dots, underscores or hyphens, starting with a letter or digit.",
  });
}

async function readMembers(
  kinds: Members,
  workspace: Workspace,
  sections: Sections<StatusSectionContent>,
): Promise<MemberStatus[]> {
  const [addedTo, boxOf] = [sections.mergedFor<Member>("member"), sections.mergedFor<Member>("box")];
  const members: MemberStatus[] = [];
  for (const member of workspace.members) {
    const { name, dir, kind, raw } = member;
    const fields = await kinds.fields(workspace, member);
    const box = sections.contents.some(({ isBox }) => isBox?.(member)) ? boxOf(member) : null;
    members.push({ name, dir, kind, fields, readable: true, ...addedTo(member), box, ...extensionsOf(raw) });
  }
  return members;
}

export const status = inject(
  services,
  async (
    { kinds, histories },
    { plugin, input }: CommandCall<StatusInput>,
  ): Promise<CommandResult<StatusDocument>> => {
    if (input.live) throw liveUnsupported("--live");
    const { env, compareTo = null } = input;
    [env, compareTo].forEach(requireEnvironment);
    const workspace = await plugin.workspaces.read();
    const repository = histories.of(plugin.git.open(workspace.root));
    const contributions = plugin.contributions(statusSectionPoint, { workspace, input: { env, compareTo } });
    const [checkout, sections] = await Promise.all([
      readCheckout(repository),
      loadSections(contributions, (section) => section({ workspace, env, compareTo })),
    ]);
    const members = await readMembers(kinds, workspace, sections);

    const { name, displayRoot: root, file } = workspace;
    const data: StatusDocument = {
      env,
      compareTo,
      workspace: { name, root, file, ...extensionsOf(workspace.document.value) },
      checkout,
      ...sections.merged("document"),
      members,
      summary: {
        members: members.length,
        unreadable: members.filter(({ readable }) => !readable).length,
        ...sections.merged("summary"),
      },
    };
    return { data, text: (style) => statusText(data, sections.contents, style) };
  },
);
