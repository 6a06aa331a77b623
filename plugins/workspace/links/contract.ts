/** @unstable It serves the built-ins, and may change in any release. Its commands' JSON does not. */
import { defineField, defineService } from "chant-host/plugin";
import type { FieldToken, Member, ServiceToken, Workspace } from "chant-host/plugin";

export interface DeclaredLink {
  /** The producer. */
  readonly member: string;
  readonly output: string;
  /** `output` when absent. */
  readonly kind?: string;
  readonly protocol?: string;
}

export const linksField: FieldToken<readonly DeclaredLink[]> = defineField("/members/*/links");
export const outputsField: FieldToken<readonly string[]> = defineField("/members/*/outputs");

export type LinkStatus = "resolved" | "unresolved" | "missing" | "invalid";

export interface JoinCandidate {
  readonly producer: string;
  readonly output: string;
  /** `folded` when the two names differ in case or punctuation. */
  readonly label: "exact" | "folded";
  /** In a graph, the node that the output reads. */
  readonly to?: string;
}

interface RowBase {
  readonly consumer: string;
  readonly kind: string;
  readonly origin: "declared" | "inferred:joinKey";
  /** The consumer's parameter, for an inferred join. */
  readonly input: string | null;
  readonly resolves: "source";
  readonly reason: string | null;
  /** In a graph, the parameter's node. */
  readonly from?: string;
}

/** A declared link, or a parameter that joins one output. */
export interface JoinedRow extends RowBase, JoinCandidate {
  readonly status: LinkStatus;
  /** Where a declared link stands in the declaration. */
  readonly pointer?: string;
  readonly protocol?: string;
  /** What a resolved telemetry link names. */
  readonly target?: "pipeline" | "exporter";
}

/** A parameter that matches several outputs, and so joins none. */
export interface AmbiguousRow extends RowBase {
  readonly status: "ambiguous";
  readonly candidates: readonly JoinCandidate[];
}

export type LinkRow = JoinedRow | AmbiguousRow;

/** An output or a parameter. */
export interface Port {
  readonly name: string;
  /** In a graph, its node's id. */
  readonly node?: string;
}

/** What a `chant` member's source offers to other members, and asks of them. */
export interface Ports {
  readonly outputs: readonly Port[];
  readonly parameters: readonly Port[];
  /** Why there may be more outputs than these, or null if there are none. */
  readonly incomplete: string | null;
  /** What may be more parameters than these. */
  readonly hidden?: readonly HiddenParameter[];
}

export interface HiddenParameter {
  /** What its name must hold, since a list or a composite adds to the name of its export. Empty if that is unknown. */
  readonly stem: string;
  readonly reason: string;
}

/** Joins that the sources neither show nor rule out. */
export interface PossibleJoin {
  readonly consumer: Member;
  /** It has no other link to these. */
  readonly producers: readonly Member[];
  /** Why it can't be known. */
  readonly reasonFor: (producer: Member) => string;
}

export interface Links {
  /** Declared links in file order, then inferred joins. `chant` members are read from source, and nothing runs. */
  rows(workspace: Workspace): Promise<readonly LinkRow[]>;
  /** The same rows, for a caller that has read the `chant` members itself. One that is left out counts as unread. */
  resolve(workspace: Workspace, ports: ReadonlyMap<Member, Ports>): Promise<LinkRow[]>;
  /** What `rows` may lack, since some parameters or outputs can't be read without running code. `sandbox` runs it, to narrow them. */
  possibleJoins(
    workspace: Workspace,
    options?: { readonly sandbox?: boolean },
  ): Promise<readonly PossibleJoin[]>;
}

export const linksService: ServiceToken<Links> = defineService("links.service");
