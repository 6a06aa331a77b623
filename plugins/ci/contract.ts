import { defineField } from "chant-host/plugin";
import type { FieldToken } from "chant-host/plugin";

export type Phase =
  readonly string[] | { readonly runs: readonly string[]; readonly skipped?: "pass" | "fail" };

export interface Green {
  readonly branch: string;
  readonly window?: string;
  readonly phases: Readonly<Record<string, Phase>>;
  readonly require: readonly string[];
}

export const ciField: FieldToken<{ readonly green?: Green }> = defineField("/ci");

export interface ResolvedPhase {
  readonly name: string;
  /** Patterns for check-run names. */
  readonly runs: readonly string[];
  readonly skipped: "pass" | "fail";
}

/** `ci.green` with its defaults filled in. */
export interface GreenPolicy {
  readonly branch: string;
  readonly window: string;
  readonly phases: readonly ResolvedPhase[];
  readonly require: readonly string[];
}
