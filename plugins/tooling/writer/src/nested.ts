import { existsSync } from "node:fs";
import { join } from "node:path";
import { ChantError, DECLARATION_FILES, isJsonObject } from "chant-host/plugin";
import type { Location, Plugin } from "chant-host/plugin";
import { pathFrom, realPathOf, selfAndAncestors } from "chant-host/plugin-kit";

interface NestedMember {
  readonly name: string;
  locate(): Location;
}

/** By real directory. Only the JSON is read, so this holds whichever plugins are on or broken. */
async function nestedMembers({ workspaces }: Plugin): Promise<Map<string, NestedMember>> {
  const nested = new Map<string, NestedMember>();
  const place = await workspaces.locate();
  const document = place && (await workspaces.parse(place).catch(() => null));
  const members = isJsonObject(document?.value) ? document.value.members : null;
  if (!place || !document || !Array.isArray(members)) return nested;

  const root = realPathOf(place.tree.root);
  for (const [index, member] of members.entries()) {
    if (!isJsonObject(member) || member.kind !== "workspace" || typeof member.dir !== "string") continue;
    const dir = realPathOf(join(root, member.dir));
    const locate = (): Location => document.locate(`/members/${index}/kind`);
    if (dir !== root) nested.set(dir, { name: String(member.name), locate });
  }
  return nested;
}

/** A member may be listed before its directory is a workspace, and the write that makes it one must pass. */
function isBeingDeclared(dir: string, paths: readonly string[]): boolean {
  const declarations = DECLARATION_FILES.map((name) => join(dir, name));
  return !declarations.some((file) => existsSync(file)) && declarations.some((file) => paths.includes(file));
}

/** Fails if one of these absolute paths leads into a member of kind `workspace` of the command's workspace. */
export async function refuseNested(plugin: Plugin, paths: readonly string[]): Promise<void> {
  const { cwd } = plugin;
  const nested = await nestedMembers(plugin);
  if (nested.size === 0) return;
  const realPaths = paths.map((path) => realPathOf(path));
  for (const path of realPaths) {
    for (const dir of selfAndAncestors(path)) {
      const member = nested.get(dir);
      if (!member || isBeingDeclared(dir, realPaths)) continue;
      const message = `${pathFrom(cwd, path)} belongs to the nested workspace "${member.name}", where the outer one runs and writes nothing`;
      throw new ChantError("nested-workspace", message, {
        location: member.locate(),
        remedy: `Do this from inside ${pathFrom(cwd, dir)}.`,
      });
    }
  }
}
