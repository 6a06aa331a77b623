import type { FacetToken, FieldToken } from "../tokens.ts";
import type { JsonDocument, JsonObject } from "./json.ts";
import type { Tree } from "./tree.ts";

/** The names a declaration may have. */
export const DECLARATION_FILES: readonly string[] = ["chant.workspace.json", "chant.workspace.jsonc"];

export interface Role {
  readonly name: string;
  readonly path: string | null;
}

interface EntryBase {
  readonly name: string;
  /** Where the entry stands in the declaration, such as `/members/3`. */
  readonly pointer: string;
  /** The entry as written. */
  readonly raw: JsonObject;
}

export interface Member extends EntryBase {
  readonly type: "member";
  /** From the workspace root. `.` is the root member. */
  readonly dir: string;
  readonly kind: string;
  readonly roles: readonly Role[];
  readonly upstream: string | null;
  readonly because: string | null;
}

/** An entry of kind `examples`. */
export interface Group extends EntryBase {
  readonly type: "group";
  readonly globs: readonly string[];
}

export type Entry = Member | Group;

/** A package pin has `package` and `version`. A path pin has `path`. */
export interface Pin {
  readonly package: string | null;
  readonly version: string | null;
  readonly path: string | null;
  readonly integrity: string | null;
  readonly pointer: string;
  readonly raw: JsonObject;
}

/** One occurrence of a field in the declaration. */
export interface FieldValue<Value> {
  readonly value: Value;
  readonly pointer: string;
  /** The entry that holds it, or null at the top level. */
  readonly entry: Entry | null;
  /** The same entry, if it is a member. */
  readonly member: Member | null;
}

/** A field or file that went unchecked, because the plugin that owns it is switched off. */
export interface UncheckedItem {
  readonly plugin: string;
  /** The field's first occurrence, or null for a file. */
  readonly pointer: string | null;
  /** The file from the repository root, or null for a field. */
  readonly file: string | null;
  /** Whether it states a rule, which must never go unenforced in silence. */
  readonly enforcing: boolean;
}

/** A declaration that was read and is valid. It is a frozen snapshot: read again to see later edits. */
export interface Workspace {
  readonly name: string;
  readonly schema: number;
  readonly minReader: string | null;
  readonly pins: readonly Pin[];
  /** In file order, without the groups. */
  readonly members: readonly Member[];
  readonly groups: readonly Group[];

  /** The absolute path of the workspace root. */
  readonly root: string;
  /** The root as output shows it: from the git root, or absolute outside git. */
  readonly displayRoot: string;
  /** The absolute path of the git root, or null outside git. */
  readonly repositoryRoot: string | null;
  /** The declaration's file name. */
  readonly file: string;
  /** The full commit id that was read, or null for the working tree. */
  readonly at: string | null;
  /** Files from the workspace root. */
  readonly tree: Tree;
  /** Files from the git root. Outside git it is `tree`. */
  readonly repositoryTree: Tree;
  readonly document: JsonDocument<JsonObject>;
  readonly unchecked: readonly UncheckedItem[];

  entry(name: string): Entry | undefined;
  member(name: string): Member | undefined;
  /** The member whose directory holds a path from the workspace root, else the root member, else null. */
  ownerOf(path: string): Member | null;
  /** Every occurrence of a field, in file order. Empty while the field's plugin is off. */
  values<Value>(field: FieldToken<Value>): readonly FieldValue<Value>[];
  /** A top-level field's value, or an entry's. Undefined while the field's plugin is off. */
  value<Value>(field: FieldToken<Value>, entry?: Entry): Value | undefined;
  /** What a tap on `declarationLoadHook` derived, if it ran. */
  facet<Value>(facet: FacetToken<Value>): Value | undefined;
}
