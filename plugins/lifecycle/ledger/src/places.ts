import { dirname, resolve } from "node:path";
import type { Member, Workspace } from "chant-host/plugin";
import { isWithin, pathFrom } from "chant-host/plugin-kit";
import type { LedgerPlace } from "../contract.ts";
import type { Services } from "./needs.ts";
import { memberPrefix } from "./paths.ts";

/** A match of an example group has no ledger, even where a member's directory holds it. */
async function ownerOf({ members }: Services, workspace: Workspace, dir: string): Promise<Member | null> {
  const path = pathFrom(workspace.root, dir);
  const groups = await members.groups(workspace);
  const isExample = groups.some(({ matches }) => matches.some((match) => isWithin(path, match)));
  return isExample ? null : workspace.ownerOf(path);
}

export async function prefixes(
  services: Services,
  workspace: Workspace,
): Promise<(member: Member | null) => string> {
  const isOutermost = workspace.repositoryRoot === null || workspace.root === workspace.repositoryRoot;
  const own = isOutermost ? "" : (await placeOf(services, workspace.root, dirname(workspace.root))).prefix;
  return (member) => (member === null || member.dir === "." ? own : own + memberPrefix(member.name));
}

async function placeOf(services: Services, dir: string, searchFrom: string): Promise<LedgerPlace> {
  const workspace = await services.plugin.workspaces.find({ dir: searchFrom });
  if (!workspace) return { prefix: "", workspace, member: null };
  const member = await ownerOf(services, workspace, dir);
  return { prefix: (await prefixes(services, workspace))(member), workspace, member };
}

export function locate(services: Services, dir = "."): Promise<LedgerPlace> {
  const absolute = resolve(services.plugin.cwd, dir);
  return placeOf(services, absolute, absolute);
}
