import { ChantError } from "chant-host/plugin";
import type { Entry, Group, JsonDocument, JsonObject, Member, Role } from "chant-host/plugin";
import { isGroup } from "./fields.ts";

type RawRole = string | { name: string; path?: string };

interface RawEntry {
  name: string;
  dir: string;
  kind: string;
  glob: string | string[];
  roles?: RawRole[];
  upstream?: string;
  because?: string;
}

export interface Entries {
  readonly all: readonly Entry[];
  readonly byName: ReadonlyMap<string, Entry>;
  readonly byDirectory: ReadonlyMap<string, Member>;
}

const NO_ROLES: readonly Role[] = Object.freeze([]);

function roleOf(role: RawRole): Role {
  return Object.freeze(
    typeof role === "string" ? { name: role, path: null } : { name: role.name, path: role.path ?? null },
  );
}

function entryOf(raw: JsonObject, index: number): Entry {
  const { name, dir, kind, glob, roles, upstream = null, because = null } = raw as unknown as RawEntry;
  const pointer = `/members/${index}`;
  if (isGroup(raw))
    return Object.freeze<Group>({ type: "group", name, globs: Object.freeze([glob].flat()), pointer, raw });
  const frozenRoles = roles ? Object.freeze(roles.map(roleOf)) : NO_ROLES;
  return Object.freeze<Member>({
    type: "member",
    name,
    dir,
    kind,
    roles: frozenRoles,
    upstream,
    because,
    pointer,
    raw,
  });
}

/** The member whose directory is the path or holds it. Only the root member may hold others, and it is not considered. */
export function nearestMember(byDirectory: Entries["byDirectory"], path: string): Member | undefined {
  // From the top down, since members lie nearer the root than most of their files do.
  for (let end = path.indexOf("/"); end > 0; end = path.indexOf("/", end + 1)) {
    const member = byDirectory.get(path.slice(0, end));
    if (member) return member;
  }
  return byDirectory.get(path);
}

/** Builds the members and groups of a validated declaration, and enforces the rules of names and placement. */
export function readEntries(document: JsonDocument<JsonObject>): Entries {
  const all = (document.value.members as JsonObject[]).map(entryOf);
  const byName = new Map<string, Entry>();
  const byDirectory = new Map<string, Member>();

  const misplaced = (member: Member, message: string, remedy: string): ChantError =>
    new ChantError("placement-invalid", message, {
      location: document.locate(`${member.pointer}/dir`),
      remedy,
    });

  for (const entry of all) {
    const namesake = byName.get(entry.name);
    if (namesake) {
      const message = `the name "${entry.name}" is already used on line ${document.locate(namesake.pointer).line}`;
      const location = document.locate(`${entry.pointer}/name`);
      throw new ChantError("declaration-invalid", message, { location, remedy: "Rename one of the two." });
    }
    byName.set(entry.name, entry);
    if (entry.type === "group") continue;

    const other = byDirectory.get(entry.dir);
    if (other) {
      const message = `members "${other.name}" and "${entry.name}" share the directory ${entry.dir}`;
      throw misplaced(entry, message, "Give each member a directory of its own.");
    }
    byDirectory.set(entry.dir, entry);
  }

  for (const member of byDirectory.values()) {
    const outer = nearestMember(byDirectory, member.dir.slice(0, Math.max(member.dir.lastIndexOf("/"), 0)));
    if (outer) {
      const message = `member "${member.name}" (${member.dir}) sits inside member "${outer.name}" (${outer.dir})`;
      throw misplaced(
        member,
        message,
        'Only the root member "." may contain others. Move or remove one of the two.',
      );
    }
  }
  return { all, byName, byDirectory };
}
