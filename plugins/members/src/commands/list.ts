import { extensionsOf } from "@chant-host/lib/objects";
import { workspacesService } from "chant-host/plugin";
import type {
  CommandCall,
  CommandResult,
  JsonObject,
  Member,
  Pin,
  Plugin,
  Workspace,
} from "chant-host/plugin";
import { listSectionPoint, membersService } from "../../contract.ts";
import type {
  ExpandedGroup,
  ListDocument,
  ListedGroup,
  ListedMember,
  ListInput,
  ListSectionContent,
  Reason,
} from "../../contract.ts";
import { noMatches } from "../reasons.ts";
import { listText } from "./list-text.ts";

/** Each section's defaults, followed by its content if it has any to give. */
async function loadSections(
  plugin: Plugin,
  workspace: Workspace,
  input: ListInput,
): Promise<ListSectionContent[]> {
  const sections: ListSectionContent[] = [];
  for (const contribution of plugin.contributions(listSectionPoint, { workspace, input })) {
    const defaults = contribution.data as Record<string, JsonObject | undefined>;
    sections.push({ ...defaults, member: defaults.member && (() => defaults.member) });
    if (contribution.applies) sections.push(await (await contribution.load())(workspace, input));
  }
  return sections;
}

function listMember(
  member: Member,
  reason: Reason | null,
  sections: readonly ListSectionContent[],
): ListedMember {
  const { name, dir, kind, roles, upstream, because } = member;
  const listed = { name, dir, kind, roles, upstream, because, readable: reason === null, reason };
  for (const section of sections) Object.assign(listed, section.member?.(member));
  return Object.assign(listed, extensionsOf(member.raw));
}

function listGroup({ group, matches, skipped }: ExpandedGroup): ListedGroup {
  const reason = matches.length === 0 ? noMatches(group) : null;
  return {
    name: group.name,
    kind: "examples",
    glob: group.globs,
    matches,
    skipped,
    reason,
    ...extensionsOf(group.raw),
  };
}

function listPin({
  package: name,
  version,
  path,
  integrity,
  raw,
}: Pin): ListDocument["workspace"]["pins"][number] {
  return { package: name, version, path, integrity, ...extensionsOf(raw) };
}

export async function list({ plugin, input }: CommandCall<ListInput>): Promise<CommandResult<ListDocument>> {
  const workspace = await (await plugin.resolve(workspacesService)).read({ at: input.at });
  const members = await plugin.resolve(membersService);
  const groups = (await members.groups(workspace)).map(listGroup);
  const unreadable = await members.unreadable(workspace);
  const sections = await loadSections(plugin, workspace, input);
  const merged = (part: "document" | "workspace"): object =>
    Object.assign({}, ...sections.map((section) => section[part]));

  const { name, displayRoot: root, file, schema, minReader } = workspace;
  const pins = workspace.pins.map(listPin);
  const data: ListDocument = {
    at: workspace.at,
    workspace: {
      name,
      root,
      file,
      schema,
      minReader,
      pins,
      ...merged("workspace"),
      ...extensionsOf(workspace.document.value),
    },
    members: workspace.members.map((member) => listMember(member, unreadable.get(member) ?? null, sections)),
    groups,
    ...merged("document"),
    summary: {
      members: workspace.members.length,
      unreadable: unreadable.size,
      groups: groups.length,
      matches: groups.reduce((total, { matches }) => total + matches.length, 0),
    },
  };
  return { data, text: (style) => listText(data, sections, style) };
}
