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
