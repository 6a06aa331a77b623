import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected } from "chant-host/plugin";
import { unknownMember } from "chant-host/plugin-kit";
import { membersService } from "../../contract.ts";
import type { MemberWriteDocument, MemberWriteInput } from "../../contract.ts";
import { editEntry } from "./edit-entry.ts";

const services = { members: membersService };

function remove(
  { members }: Injected<typeof services>,
  call: CommandCall<MemberWriteInput>,
): Promise<CommandResult<MemberWriteDocument>> {
  const { name } = call.input;
  return editEntry(members, call, {
    action: "remove",
    async plan(workspace) {
      const entry = workspace.entry(name);
      if (!entry) throw await unknownMember(call.plugin, name, [...workspace.members, ...workspace.groups]);
      return [{ op: "remove", pointer: entry.pointer }];
    },
  });
}

export default inject(services, remove);
