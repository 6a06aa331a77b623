import { defineCommand, defineField } from "chant-host/plugin";
import type { CommandToken, FieldToken, Location } from "chant-host/plugin";

export { ecosystemPoint } from "chant-host/contracts/dependencies";
export type { Ecosystem, EcosystemFiles, Package, PackageManifest } from "chant-host/contracts/dependencies";

export const settingsField: FieldToken<{ readonly inert?: readonly string[] }> = defineField("/x-affected");

/** Why a member is affected. Paths are from the workspace root. */
export type Cause =
  /** Its own files, a source of one of its generated files, another file that it reads, or a lockfile or settings of its ecosystem. */
  | { readonly type: "files" | "generator-source" | "input" | "lockfile"; readonly paths: readonly string[] }
  /** The first few of the document's `shared`. */
  | { readonly type: "shared"; readonly paths: readonly string[] }
  /** One of its manifests is not understood, so it may depend on anything. */
  | { readonly type: "unreadable"; readonly message: string; readonly location: Location }
  /** It depends on an affected package that no member owns. */
  | { readonly type: "package"; readonly dir: string; readonly ecosystem: string }
  /** Its entry in the declaration is new or different. */
  | { readonly type: "declaration" }
  /** It reads an output of a member that is affected or removed. */
  | { readonly type: "link"; readonly member: string }
  /** It may have a join to such a member, and `message` says why that can't be known. */
  | { readonly type: "possible-link"; readonly member: string; readonly message: string }
  /** Its manifest depends on the package of such a member. */
  | { readonly type: "dependency"; readonly member: string; readonly ecosystem: string };

export interface MemberSummary {
  readonly name: string;
  readonly dir: string;
  readonly kind: string;
  /** Only where the member names some. */
  readonly owners?: readonly string[];
}

export interface AffectedDocument {
  readonly workspace: { readonly name: string; readonly root: string };
  /** Commit ids. `head` is null for the working tree, and `base` before the first commit. */
  readonly range: {
    readonly spec: string | null;
    readonly base: string | null;
    readonly head: string | null;
  };
  /** In the declaration's order. */
  readonly members: readonly (MemberSummary & { readonly reasons: readonly Cause[] })[];
  /** The names of members that the change takes out of the declaration. */
  readonly removed: readonly string[];
  /** The changed paths that no member owns. Those outside the workspace start with `../`. */
  readonly unowned: readonly string[];
  /** The changed paths that any member may read, and that so affect them all. */
  readonly shared: readonly string[];
  /** The plugins whose fields or files would have been followed, were they not switched off. */
  readonly unfollowed: readonly string[];
  readonly summary: { readonly paths: number; readonly affected: number; readonly members: number };
}

export interface AffectedInput {
  readonly range?: string;
  readonly base?: string;
  readonly format?: "text" | "json" | "matrix" | "names" | "dirs";
}

export const affectedCommand: CommandToken<AffectedInput, AffectedDocument> =
  defineCommand("workspace affected");

export interface OwnerDocument {
  /** In the order given, by their paths from the workspace root. */
  readonly paths: readonly { readonly path: string; readonly member: MemberSummary | null }[];
}

export const ownerCommand: CommandToken<{ paths: readonly string[]; at?: string }, OwnerDocument> =
  defineCommand("workspace owner");
