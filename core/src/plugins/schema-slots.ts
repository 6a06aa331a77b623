import type { FieldManifest, Manifest, SchemaSource } from "chant-host/plugin";

/** One of a manifest's schemas. The build precompiles a built-in's under the slot's id. */
export interface SchemaSlot {
  readonly id: string;
  readonly use: "fragment" | "document";
  readonly source: SchemaSource;
}

export function fieldSlot(field: FieldManifest): SchemaSlot {
  return { id: `field:${field.at}`, use: "fragment", source: field.schema };
}

export function namedSlot(name: string, source: SchemaSource): SchemaSlot {
  return { id: `named:${name}`, use: "document", source };
}

export function optionsSlot(source: SchemaSource): SchemaSlot {
  return { id: "options", use: "document", source };
}

export function slotsOf(manifest: Manifest): SchemaSlot[] {
  return [
    ...(manifest.fields ?? []).map(fieldSlot),
    ...Object.entries(manifest.schemas ?? {}).map(([name, source]) => namedSlot(name, source)),
    ...(manifest.options === undefined ? [] : [optionsSlot(manifest.options)]),
  ];
}
