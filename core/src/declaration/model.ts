import type {
  Entry,
  FacetToken,
  FieldToken,
  FieldValue,
  JsonDocument,
  JsonObject,
  Member,
  Workspace,
  WorkspacePlace,
} from "chant-host/plugin";
import { pinsIn } from "../pins/pins.ts";
import { nearestMember, readEntries } from "./entries.ts";
import type { Occurrence, ValidatedFields } from "./fields.ts";

interface FieldIndex {
  readonly values: readonly FieldValue<unknown>[];
  byEntry?: ReadonlyMap<Entry | null, unknown>;
}

export function createWorkspace(
  place: WorkspacePlace,
  document: JsonDocument<JsonObject>,
  fields: ValidatedFields,
  facets: ReadonlyMap<string, unknown>,
): Workspace {
  const entries = readEntries(document);
  const fieldIndexes = new Map<string, FieldIndex>();

  const fieldValueOf = ({ value, pointer, entryIndex }: Occurrence): FieldValue<unknown> => {
    const entry = entryIndex === null ? null : (entries.all[entryIndex] ?? null);
    return Object.freeze({ value, pointer, entry, member: entry?.type === "member" ? entry : null });
  };
  const indexOf = (id: string): FieldIndex => {
    const index = fieldIndexes.get(id) ?? {
      values: Object.freeze(fields.occurrences.get(id)?.map(fieldValueOf) ?? []),
    };
    fieldIndexes.set(id, index);
    return index;
  };

  return Object.freeze<Workspace>({
    name: document.value.name as string,
    schema: document.value.schema as number,
    minReader: (document.value.minReader as string | undefined) ?? null,
    pins: Object.freeze(pinsIn(document.value)),
    members: Object.freeze(entries.all.filter((entry) => entry.type === "member")),
    groups: Object.freeze(entries.all.filter((entry) => entry.type === "group")),
    root: place.tree.root,
    displayRoot: place.displayRoot,
    repositoryRoot: place.repositoryRoot,
    file: place.file,
    at: place.tree.commit,
    tree: place.tree,
    repositoryTree: place.repositoryTree,
    document,
    unchecked: Object.freeze(fields.unchecked.map((item) => Object.freeze(item))),

    entry: (name) => entries.byName.get(name),
    member(name): Member | undefined {
      const entry = entries.byName.get(name);
      return entry?.type === "member" ? entry : undefined;
    },
    ownerOf(path): Member | null {
      if (path === ".." || path.startsWith("../")) return null;
      return nearestMember(entries.byDirectory, path) ?? entries.byDirectory.get(".") ?? null;
    },
    values: <Value>(field: FieldToken<Value>) => indexOf(field.id).values as readonly FieldValue<Value>[],
    value<Value>(field: FieldToken<Value>, entry?: Entry): Value | undefined {
      const index = indexOf(field.id);
      index.byEntry ??= new Map(index.values.map((occurrence) => [occurrence.entry, occurrence.value]));
      return index.byEntry.get(entry ?? null) as Value | undefined;
    },
    facet: <Value>(facet: FacetToken<Value>) => facets.get(facet.id) as Value | undefined,
  });
}
