import { ChantError, jsonService } from "chant-host/plugin";
import type { CommandCall, CommandResult } from "chant-host/plugin";
import type { MemberWriteDocument, MemberWriteInput } from "../../contract.ts";
import { editEntry } from "./edit-entry.ts";

export default function remove(
  call: CommandCall<MemberWriteInput>,
): Promise<CommandResult<MemberWriteDocument>> {
  const { name } = call.input;
  return editEntry(call, "remove", async (workspace) => {
    const entry = workspace.entry(name);
    if (entry) return [{ op: "remove", pointer: entry.pointer }];
    const names = [...workspace.members, ...workspace.groups].map((other) => other.name);
    const likely = (await call.plugin.resolve(jsonService)).closest(name, names);
    throw new ChantError("member-unknown", `the declaration has no entry called "${name}"`, {
      remedy: likely ? `Did you mean "${likely}"?` : "`chant workspace ls` lists the names.",
    });
  });
}
