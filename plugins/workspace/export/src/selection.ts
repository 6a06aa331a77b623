import { posix } from "node:path";
import type { Records } from "chant-host/contracts/records";
import type { Member, Workspace } from "chant-host/plugin";
import { compareText, downThePath } from "chant-host/plugin-kit";

/** What goes with an export. Paths are from the workspace root. */
export interface Selection {
  readonly members: readonly Member[];
  readonly dirs: readonly string[];
  holds(path: string): boolean;
}

interface OwnRecords {
  /** Directories, and single files. */
  readonly places: readonly string[];
  /** For kinds whose records lie in the root itself, among other files. */
  readonly tests: readonly ((path: string) => boolean)[];
}

async function ownRecords(records: Records | null, workspace: Workspace): Promise<OwnRecords> {
  const declared = (workspace.document.value.records ?? []) as readonly { kind: string }[];
  const entries = (await records?.kinds(workspace)) ?? [];
  const kinds = entries.flatMap(({ member, kind }) => (member === null && kind ? [kind] : []));
  const schemas = kinds.flatMap(({ file, definition: { schema } }) =>
    [schema, ...(schema.refs ?? [])].map(({ path }) => posix.join(posix.dirname(file), path)),
  );
  const kindFiles = declared.flatMap(({ kind }) => [kind, posix.dirname(kind)]);
  return {
    places: [...kindFiles, ...schemas, ...kinds.map(({ dir }) => dir)],
    tests: kinds.filter(({ dir }) => dir === ".").map((kind) => (path) => kind.holds(path)),
  };
}

/** The members' directories and the path pins that are no other member's. A whole export adds the workspace's records. */
export async function selectionOf(
  records: Records | null,
  workspace: Workspace,
  members: readonly Member[],
  whole: boolean,
): Promise<Selection> {
  const going = new Set(members);
  const mayGo = (path: string): boolean => {
    const owner = workspace.ownerOf(path);
    return path !== "." && (!owner || owner.dir === "." || going.has(owner));
  };
  const own = whole ? await ownRecords(records, workspace) : { places: [], tests: [] };
  const pins = workspace.pins.flatMap(({ path }) => path ?? []);
  const places = new Set([...members.map(({ dir }) => dir), ...pins, ...own.places].filter(mayGo));
  const isPlaced = downThePath(false, (above, path) => above || places.has(path));
  const isOutermost = (place: string): boolean => !isPlaced(posix.dirname(place));

  return {
    members,
    dirs: [...places]
      .filter((place) => isOutermost(place) && workspace.tree.typeOf(place) === "directory")
      .sort(compareText),
    holds: (path) => (isPlaced(path) || own.tests.some((test) => test(path))) && mayGo(path),
  };
}
