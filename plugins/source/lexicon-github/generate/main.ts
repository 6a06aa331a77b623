import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  camelCase,
  capitalise,
  declarePropertyClass,
  declareRecord,
  withoutDocs,
} from "chant-host/lexicon-kit";
import type { DocumentedRecord, DocumentedRecords, Shape } from "chant-host/lexicon-kit";
import { writeGenerated } from "chant-host/lexicon-kit/generate";
import { PROPERTY_CLASSES, RESOURCE_CLASSES } from "../src/classes.ts";

interface Property {
  readonly type: string;
  readonly required?: boolean;
  readonly description?: string;
}

interface Mapping {
  readonly properties?: Record<string, string | Property>;
  readonly "loose-value-type"?: string;
}

interface Definition {
  readonly description?: string;
  readonly mapping?: Mapping;
  readonly sequence?: { readonly "item-type": string };
  readonly "one-of"?: readonly string[];
  readonly "allowed-values"?: readonly string[];
  readonly string?: { readonly constant?: string };
}

const SCHEMA = new URL("workflow-v1.0.min.json", import.meta.resolve("@actions/workflow-parser"));
const { definitions } = JSON.parse(readFileSync(SCHEMA, "utf8")) as {
  definitions: Record<string, Definition>;
};

/** The schema's own primitives, and the definitions that we read more widely than it states them. */
const KNOWN: Record<string, Shape> = {
  any: "any",
  boolean: "boolean",
  null: "null",
  number: "number",
  string: "string",
  sequence: { list: "any" },
  mapping: { map: "any" },
  // The schema gives this event another event's name.
  "repository-dispatch-string": { choices: ["repository_dispatch"] },
  // The runner turns any scalar into a string.
  ...Object.fromEntries(
    ["workflow-env", "job-env", "step-env", "container-env", "step-with"].map((name) => [
      name,
      { map: { oneOf: ["string", "number", "boolean"] } },
    ]),
  ),
};

const records: DocumentedRecords = {};

function addRecord(definition: string, { properties = {}, "loose-value-type": loose }: Mapping): string {
  const name = `${capitalise(camelCase(definition.replace("-mapping", "")))}Props`;
  if (records[name]) return name;

  const entries = Object.entries(properties).map(([key, property]): [string, Property] => {
    return [key, typeof property === "string" ? { type: property } : property];
  });
  const docOf = ({ description, type }: Property): string | undefined =>
    description ?? definitions[type]?.description;
  const fields: Record<string, Shape> = {};
  records[name] = {
    fields,
    required: entries.filter(([, { required }]) => required).map(([key]) => key),
    rest: loose ? shapeOf(loose) : undefined,
    fieldDocs: Object.fromEntries(entries.map(([key, property]) => [key, docOf(property)])),
  };
  for (const [key, { type }] of entries) fields[key] = shapeOf(type);
  return name;
}

/** Flattens the options, and joins their constants into one list of choices. */
function unionOf(shapes: readonly Shape[]): Shape {
  const options = shapes.flatMap((shape) =>
    typeof shape === "object" && "oneOf" in shape ? shape.oneOf : shape,
  );
  const constants = options.filter((shape) => typeof shape === "object" && "choices" in shape);
  const others = options.filter((shape) => !constants.some((constant) => constant === shape));
  if (constants.length === 0) return { oneOf: others };
  const choices = { choices: constants.flatMap((constant) => constant.choices) };
  return others.length === 0 ? choices : { oneOf: [...others, choices] };
}

function shapeOf(name: string): Shape {
  const known = KNOWN[name];
  if (known) return known;
  const definition = definitions[name] ?? {};
  const { mapping, sequence, string, "one-of": options, "allowed-values": choices } = definition;
  if (mapping?.properties) return { record: addRecord(name, mapping) };
  if (mapping) return { map: shapeOf(mapping["loose-value-type"] ?? "any") };
  if (sequence) return { list: shapeOf(sequence["item-type"]) };
  if (options) return unionOf(options.map(shapeOf));
  if (choices) return { choices };
  if (string?.constant) return { choices: [string.constant] };
  return (["string", "number", "boolean", "null"] as const).find((scalar) => scalar in definition) ?? "any";
}

shapeOf("workflow-root-strict");

/** Jobs may be exported on their own, so a workflow needn't list any. */
const root = records[RESOURCE_CLASSES.Workflow];
if (root) records[RESOURCE_CLASSES.Workflow] = { ...root, required: ["on"] };

/** For editors, where a job may also be given as itself. */
function declared(name: string, record: DocumentedRecord): DocumentedRecord {
  if (name === RESOURCE_CLASSES.Workflow) {
    return { ...record, fields: { ...record.fields, file: "string", jobs: { map: { record: "AnyJob" } } } };
  }
  return record.fields.needs
    ? { ...record, fields: { ...record.fields, id: "string", needs: { record: "Needs" } } }
    : record;
}

const style = { deferred: "Expression", respell: camelCase };
writeGenerated(
  join(import.meta.dirname, ".."),
  { records: withoutDocs(records) },
  [
    ...Object.entries(records).map(([name, record]) => declareRecord(name, declared(name, record), style)),
    ...Object.entries(PROPERTY_CLASSES).map(([name, record]) => declarePropertyClass(name, record)),
  ].join(""),
);
