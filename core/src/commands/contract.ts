import type { ContractHeader, Envelope, OutputManifest } from "chant-host/plugin";
import { HOST } from "../about.ts";

function contractSchemaId(name: string): string {
  return `https://intentius.io/chant/schemas/workspace/${name}/v1/${name}.schema.json`;
}

export function headerOf(
  { contract, envelope }: OutputManifest,
  ok = false,
): ContractHeader | Envelope | null {
  if (envelope) return { ok, command: envelope, version: HOST.version };
  return contract ? { $schema: contractSchemaId(contract), contract: 1, chant: HOST.formatLevel } : null;
}
