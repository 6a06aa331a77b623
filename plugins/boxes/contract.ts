import { defineField } from "chant-host/plugin";
import type { FieldToken } from "chant-host/plugin";

export interface BoxHost {
  readonly name: string;
  readonly ports: { readonly from: number; readonly to: number; readonly perBox: number };
  readonly stateRoot?: string;
}

export interface Capability {
  readonly name: string;
  readonly broker?: string;
  readonly scope?: readonly string[];
}

export interface Listing {
  readonly published?: boolean;
  readonly title?: string;
  readonly line?: string;
  readonly cover?: string;
}

/** The keys of a box block that this plugin owns. Other plugins own the rest. */
export interface Box {
  readonly capabilities?: readonly Capability[];
  readonly intent?: string;
  readonly listing?: Listing;
  readonly host?: string;
  readonly slot?: number;
  readonly ports?: Readonly<Record<string, number>>;
  readonly state?: Readonly<Record<string, string>>;
  readonly cookies?: readonly string[];
}

export const hostsField: FieldToken<readonly BoxHost[]> = defineField("/hosts");
export const boxField: FieldToken<Box> = defineField("/members/*/box");
