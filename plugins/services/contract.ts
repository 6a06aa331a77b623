import { defineField } from "chant-host/plugin";
import type { FieldToken } from "chant-host/plugin";

export interface Service {
  readonly name: string;
  readonly cmd: string;
  readonly needs?: readonly string[];
  readonly httpPort?: number;
  readonly duration?: string;
  readonly health?: string;
  readonly optional?: boolean;
}

export const servicesField: FieldToken<readonly Service[]> = defineField("/members/*/box/services");
