import { ChantError, jsonService } from "chant-host/plugin";
import type { Member, Plugin, Workspace } from "chant-host/plugin";

export interface BoxCodes {
  /** For a name that no member has. */
  readonly unknown: string;
  /** For a member that has no box block. */
  readonly missing: string;
}

/** The member that a command names, which must have a box block. */
export async function boxMember(
  plugin: Plugin,
  workspace: Workspace,
  name: string,
  codes: BoxCodes,
): Promise<Member> {
  const member = workspace.member(name);
  if (member?.raw.box !== undefined) return member;
  if (member) {
    throw new ChantError(codes.missing, `member "${name}" has no box block`, {
      location: workspace.document.locate(member.pointer),
      remedy: 'Name a member that is a box, or give this one "box": {}.',
    });
  }
  const names = workspace.members.map((other) => other.name);
  const closest = (await plugin.resolve(jsonService)).closest(name, names);
  throw new ChantError(codes.unknown, `there is no member ${JSON.stringify(name)}`, {
    location: workspace.document.locate("/members", "key"),
    remedy: closest ? `Did you mean ${closest}?` : "`chant workspace ls` lists the members.",
  });
}
