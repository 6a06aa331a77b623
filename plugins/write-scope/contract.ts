import { defineField } from "chant-host/plugin";
import type { FieldToken } from "chant-host/plugin";

export type RecordVerb = "new" | "amend" | "review" | "close";

export interface ClassScope {
  readonly members?: "*" | readonly string[];
  readonly records?: Readonly<Record<string, readonly RecordVerb[]>>;
  readonly protected?: readonly (string | { readonly path: string; readonly except?: readonly string[] })[];
}

/** It has exactly one of `member` and `members`. */
export interface AgentSession {
  readonly name: string;
  readonly member?: string;
  readonly members?: readonly string[];
  readonly principals?: readonly string[];
}

/** By principal class. It may also hold `x-` keys. */
export const writeScopeField: FieldToken<Readonly<Record<string, ClassScope>>> = defineField("/writeScope");
export const agentsField: FieldToken<readonly AgentSession[]> = defineField("/agents");
