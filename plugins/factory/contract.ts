import { defineField } from "chant-host/plugin";
import type { FieldToken } from "chant-host/plugin";

export interface BuilderTier {
  readonly tier: string;
  readonly agent: string;
  readonly kinds?: readonly string[];
  readonly session?: string;
}

export interface Factory {
  readonly builds: readonly string[];
  readonly check?: string | { readonly run: string; readonly kind?: string };
  readonly checks?: string;
  readonly builders?: string;
  readonly tiers?: readonly BuilderTier[];
  readonly publish?: {
    readonly repo: string;
    readonly base?: string;
    readonly branchPrefix?: string;
    readonly head?: string;
    readonly forge?: "github";
  };
}

export const factoryField: FieldToken<Factory> = defineField("/members/*/box/factory");
