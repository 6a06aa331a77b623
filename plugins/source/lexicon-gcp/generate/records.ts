/** Turns the records of whole manifests into those of the props that sources write. */
import { capitalise } from "chant-host/lexicon-kit";
import type { Records, RecordShape, Shape } from "chant-host/lexicon-kit";
import { LABELS } from "../../shared/kubernetes/names.ts";
import { SPEC_METADATA } from "../src/tables.ts";

export const COMMON: Records = {
  ObjectMeta: {
    fields: {
      annotations: { map: "string" },
      finalizers: { list: "string" },
      labels: LABELS,
      name: "string",
      namespace: "string",
      ownerReferences: { list: { map: "any" } },
    },
  },
};

/** The fields of a kind's `spec`, beside `metadata`. */
export function propsOf(manifest: RecordShape, records: Records): RecordShape {
  const shape = manifest.fields.spec;
  const spec = typeof shape === "object" && "record" in shape ? records[shape.record] : undefined;
  const { metadata, ...fields } = spec?.fields ?? {};
  return {
    fields: {
      metadata: { record: "ObjectMeta" },
      ...fields,
      ...(metadata && { [SPEC_METADATA]: metadata }),
    },
    required: spec?.required?.map((field) => (field === "metadata" ? SPEC_METADATA : field)),
  };
}

function recordsIn(shape: Shape): string[] {
  if (typeof shape === "string") return [];
  if ("list" in shape) return recordsIn(shape.list);
  if ("map" in shape) return recordsIn(shape.map);
  if ("oneOf" in shape) return shape.oneOf.flatMap(recordsIn);
  return "record" in shape ? [shape.record] : [];
}

/** The records below one, nearest first, each with the capitalised key that leads to it. */
export function nestedIn(props: RecordShape, records: Records): { key: string; record: string }[] {
  const childrenOf = ({ fields }: RecordShape): { key: string; record: string }[] =>
    Object.entries(fields).flatMap(([field, shape]) =>
      recordsIn(shape)
        .filter((record) => !Object.hasOwn(COMMON, record))
        .map((record) => ({ key: capitalise(field.replaceAll(/\W/g, "")), record })),
    );
  const found = childrenOf(props);
  // The loop goes on over what it appends.
  for (const { record } of found) found.push(...childrenOf(records[record] as RecordShape));
  return found;
}
