import { defineField } from "chant-host/plugin";
import type { FieldToken } from "chant-host/plugin";

export type RefClass = "work" | "kept" | "wip" | "ledger";

export interface Replicate {
  readonly remote?: string;
  readonly refs?: readonly RefClass[];
  readonly on?: readonly ("save" | "release")[];
  readonly every?: string;
}

export const replicateField: FieldToken<Replicate> = defineField("/members/*/box/replicate");
