import { ChantError, jsonService } from "chant-host/plugin";
import type { Entry, Member, Plugin, Workspace } from "chant-host/plugin";

/** The error for a name that none of the entries has. */
export async function unknownMember(
  plugin: Plugin,
  name: string,
  entries: readonly Entry[],
): Promise<ChantError> {
  const names = entries.map((entry) => entry.name);
  const likely = (await plugin.resolve(jsonService)).closest(name, names);
  return new ChantError("member-unknown", `there is no member "${name}"`, {
    remedy: likely ? `Did you mean "${likely}"?` : "`chant workspace ls` lists the names.",
  });
}

/** The members that `--member` names, in file order, or all of them. It may repeat, and a comma separates names. */
export async function chosenMembers(
  plugin: Plugin,
  workspace: Workspace,
  option: readonly string[] = [],
): Promise<readonly Member[]> {
  const names = new Set(option.flatMap((list) => list.split(",")).map((name) => name.trim()));
  const unknown = [...names].find((name) => !workspace.member(name));
  if (unknown !== undefined) throw await unknownMember(plugin, unknown, workspace.members);
  return names.size === 0 ? workspace.members : workspace.members.filter(({ name }) => names.has(name));
}
