import { isChantError } from "chant-host/plugin";
import type { ChantError, Member, Workspace } from "chant-host/plugin";
import { placeOf } from "chant-host/plugin-kit";
import { placeOfMember } from "../../../shared/member-sources.ts";
import type { ProjectGraph } from "../../contract.ts";
import { readProjectGraph, withFold } from "../project/read.ts";
import { readNested } from "./nested.ts";
import { composedEntry, failed, skipped } from "./part.ts";
import type { Part } from "./part.ts";
import { withinMember } from "./prefix.ts";
import { readByKind } from "./read-by-kind.ts";
import type { GraphBlock } from "./read-by-kind.ts";
import type { GraphCall } from "./services.ts";

async function readProject(call: GraphCall, workspace: Workspace, member: Member): Promise<ProjectGraph> {
  const groups = (await call.members?.groups(workspace)) ?? [];
  const place = placeOfMember(workspace, member, groups);
  const config = await withFold(call.plugin, place.tree, (fold) =>
    fold.config(place.tree, place.dir, { withSetup: true, environment: call.input.env }),
  );
  return readProjectGraph(call, place, config);
}

async function readPart(
  call: GraphCall,
  workspace: Workspace,
  member: Member,
  block?: GraphBlock,
): Promise<Part> {
  if (member.kind === "workspace") return readNested(call, workspace, member);
  const graph = await (block
    ? readByKind(call.plugin, workspace, member, block)
    : readProject(call, workspace, member));
  const collector = graph.meta?.collector;
  return {
    member,
    entry: { ...composedEntry(member, call.plugin.host.formatLevel), meta: graph.meta },
    content: withinMember(member.name, graph),
    collectors: collector && [{ member: member.name, ...collector }],
  };
}

function describe({ code, location, message }: ChantError): string {
  const where = location ? `${placeOf(location)}: ` : "";
  return `${where}${message} (${code})`;
}

/** Reads a member of kind `chant` or `workspace`, or one whose kind has this block. One that fails leaves the others to be read. */
export async function readMember(
  call: GraphCall,
  workspace: Workspace,
  member: Member,
  block?: GraphBlock,
): Promise<Part> {
  const unreadable = await call.members?.unreadable(workspace);
  const reason = unreadable?.get(member);
  if (reason) return failed(member, reason);
  if (call.input.dryRun)
    return skipped(member, { code: "not-read", message: "it is read without --dry-run" });
  try {
    return await readPart(call, workspace, member, block);
  } catch (error) {
    if (!isChantError(error)) throw error;
    return failed(member, { code: "command-failed", message: describe(error) });
  }
}
