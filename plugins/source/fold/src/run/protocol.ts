import type { Json, ModuleSource } from "chant-host/plugin";
import type { Assigned, Driver, Entity } from "../../contract.ts";
import type { BuildInputs } from "../authoring/api.ts";
import type { FaultDetail } from "../authoring/fault.ts";

/** Starts the child's answer on stdout. What comes before it was printed by the sources. */
export const ANSWER_MARK = "\n\u0000chant-answer:";

export type Edge =
  | { readonly kind: "source"; readonly file: string }
  /** `sourced` has the file of each imported name that the library has as source. */
  | {
      readonly kind: "library";
      readonly specifier: string;
      readonly sourced?: Readonly<Record<string, string>>;
    }
  | { readonly kind: "foreign"; readonly id: string };

export interface CompiledFile {
  readonly url: string;
  readonly code: string;
  /** By specifier. */
  readonly imports: Record<string, Edge>;
}

export interface LibraryRequest {
  readonly sources: readonly ModuleSource[];
  /** The names that are imported, or null for all of them. */
  names: string[] | null;
}

/** Everything the child loads. It resolves and compiles nothing itself. */
export interface Program {
  readonly files: Map<string, CompiledFile>;
  readonly libraries: Map<string, LibraryRequest>;
}

export interface CallRequest {
  readonly args: readonly Json[];
  readonly helpers: readonly string[];
  /** By question. `value` is absent for `undefined`. */
  readonly answers: Record<string, { value?: Json }>;
}

export interface Job {
  readonly files: readonly (readonly [string, CompiledFile])[];
  readonly libraries: readonly (readonly [string, LibraryRequest])[];
  readonly inputs: BuildInputs;
  readonly entries: readonly string[];
  /**
   * Variables to set, in the host's order. One that is null can be listed, and has no value.
   * With this, the answer tells which others were asked for.
   */
  readonly variables?: Readonly<Record<string, string | null>>;
  /** A config that runs before the entries, so that they find what it sets up, with the variables that it set. */
  readonly prelude?: { readonly file: string; readonly assigned: Assigned };
  /** Has the answer tell what the sources reached for. */
  readonly watchesAccesses?: boolean;
  /** Calls an export of the first entry, in place of giving the exports. */
  readonly call?: { readonly name: string; readonly calls: readonly CallRequest[] };
  /** Is given the exports, and its result stands in their place. */
  readonly driver?: Pick<Driver, "entry" | "input">;
}

/** A call's result, or the helper calls it is waiting for, each the JSON of `[helper, ...args]`. */
export type CallOutcome = { readonly result: unknown } | { readonly questions: readonly string[] };

export interface Failure {
  readonly entry: string;
  readonly message: string;
  readonly stack: string;
  readonly fault?: FaultDetail;
}

/** What the wire carries. */
export interface Outcome {
  readonly results: unknown[];
  /** Every resource with the stack that made it, if there is any that no export leads to. */
  readonly births: readonly { readonly node: Entity["node"]; readonly stack: string }[];
}

/** The variable under which Node reports the modules that it loads. */
export const WATCH_MODULES = "WATCH_REPORT_DEPENDENCIES";

export interface VariableRead {
  /** Null for a listing of them all. */
  readonly name: string | null;
  /** If not, it only asked whether the variable is set. */
  readonly wantsValue: boolean;
  /** Whether Node itself had set it by then, as from an env file. */
  readonly isFound: boolean;
  readonly stack: string;
}

/** Something outside the process. Paths are absolute. */
export type Reach =
  | { readonly kind: "read"; readonly path: string }
  | { readonly kind: "list"; readonly path: string; readonly recursive: boolean }
  /** A file that Node loaded or looked for. */
  | { readonly kind: "module"; readonly path: string }
  /** One that found nothing. */
  | { readonly kind: "require"; readonly request: string; readonly from: string }
  /** What the sandbox never allows, in words. */
  | { readonly kind: "act"; readonly what: string };

export type Access = Reach & { readonly stack: string };

export type Answer = ({ readonly wire: Json[] } | { readonly failure: Failure }) & {
  readonly assigned?: Assigned;
  readonly reads?: readonly VariableRead[];
  readonly accesses?: readonly Access[];
};
