import { join } from "node:path";
import {
  capitalise,
  declarePropertyClass,
  declareRecord,
  docComment,
  withoutDocs,
} from "chant-host/lexicon-kit";
import type { DocumentedRecords, Shape } from "chant-host/lexicon-kit";
import { authoredNames, writeGenerated } from "chant-host/lexicon-kit/generate";
import { declareAlias } from "../../shared/kubernetes/kinds.ts";
import type { KindSchema } from "../../shared/kubernetes/kinds.ts";
import type { KindsTable } from "../src/tables.ts";
import { readModel, stableKinds } from "./client.ts";
import type { ApiKind } from "./client.ts";
import { CUSTOM_KINDS, CUSTOM_TABLES } from "./custom-kinds.ts";
import { isDefaulted, refined } from "./refinements.ts";

const ALIASES: Record<string, string> = {
  BatchJob: "Job",
  CM: "ConfigMap",
  Deploy: "Deployment",
  DS: "DaemonSet",
  HPA: "HorizontalPodAutoscaler",
  Ing: "Ingress",
  NetPol: "NetworkPolicy",
  NS: "Namespace",
  PDB: "PodDisruptionBudget",
  PV: "PersistentVolume",
  PVC: "PersistentVolumeClaim",
  SA: "ServiceAccount",
  Sec: "Secret",
  STS: "StatefulSet",
};

const SCALARS: Record<string, Shape> = {
  any: "any",
  boolean: "boolean",
  Date: "string",
  IntOrString: { oneOf: ["number", "string"] },
  number: "number",
  string: "string",
  V1MicroTime: "string",
};

interface Kind extends KindSchema {
  readonly type: string;
  readonly className: string;
  readonly model: string;
}

/** The highest version of each kind. Core kinds come first, and so keep the plain name. */
function nameKinds(found: readonly ApiKind[]): Kind[] {
  const ordered = found.toSorted(
    (a, b) => a.group.localeCompare(b.group) || b.version.localeCompare(a.version),
  );
  const kinds = new Map<string, Kind>();
  for (const { group, version, model } of ordered) {
    const kind = model.replace(/^\w*?V\d+/, "");
    const label = capitalise(group.split(".")[0] || "core");
    const type = `K8s::${label}::${kind}`;
    if (kinds.has(type)) continue;
    const className = [...kinds.values()].some((other) => other.className === kind) ? label + kind : kind;
    const apiVersion = group ? `${group}/${version}` : version;
    kinds.set(type, { type, className, model, apiVersion, kind, props: `${className}Props` });
  }
  return [...kinds.values()];
}

const kinds = nameKinds(stableKinds());
const records: DocumentedRecords = {};

function shapeOf(type: string): Shape {
  const [, item, value] = /^Array<(.*)>$|^\{ \[key: string\]: (.*); \}$/.exec(type) ?? [];
  if (item) return { list: shapeOf(item) };
  if (value) return { map: shapeOf(value) };
  return SCALARS[type] ?? { record: addRecord(type) };
}

/** Adds a model and those it reaches, and gives its record's name. The cluster writes a kind's status, and ignores ours. */
function addRecord(model: string): string {
  const kind = kinds.find((candidate) => candidate.model === model);
  const name = kind?.props ?? model.replace(/V\d+/, "");
  if (records[name]) return name;

  const { doc, fields: all } = readModel(model);
  const fields = all.filter((field) => !kind || field.name !== "status");
  const shapes: Record<string, Shape> = {};
  records[name] = {
    doc,
    fields: shapes,
    required: fields
      .filter((field) => field.required && field.name !== "metadata" && !isDefaulted(model, field.name))
      .map((field) => field.name),
    fieldDocs: Object.fromEntries(fields.map((field) => [field.name, field.doc])),
  };
  for (const field of fields) shapes[field.name] = refined(shapeOf(field.type), model, field.name);
  if (fields.length < all.length) shapes.status = "any";
  return name;
}

function declareKind({ className, props }: Omit<Kind, "model">): string {
  const spec = allRecords[props]?.fields.spec;
  const flat = typeof spec === "object" && "record" in spec ? ` | Flat<${props}, ${spec.record}>` : "";
  return [
    `${docComment(records[props]?.doc)}export declare class ${className} extends K8sResource {`,
    `  constructor(props?: ${props}${flat});`,
    "}\n",
  ].join("\n");
}

for (const { model } of kinds) addRecord(model);

const directory = join(import.meta.dirname, "..");
const allKinds = [...kinds, ...CUSTOM_KINDS];
const allRecords = Object.assign({}, records, ...Object.values(CUSTOM_TABLES)) as DocumentedRecords;
const typeOfClass = Object.fromEntries(allKinds.map(({ className, type }) => [className, type]));

// A custom resource also goes by its kind, unless something built in has that name.
const taken = new Set([
  ...Object.keys({ ...typeOfClass, ...ALIASES, ...records }),
  ...authoredNames(directory),
]);
const plainNames = CUSTOM_KINDS.filter(({ kind }) => !taken.has(kind)).map(
  ({ kind, className }) => [kind, className] as const,
);
const aliases = [...Object.entries(ALIASES), ...plainNames];
const propertyClasses = Object.keys(records).filter((name) => !kinds.some(({ props }) => props === name));
const table: KindsTable = {
  kinds: Object.fromEntries(
    allKinds.map(({ type, apiVersion, kind, props, table }) => [type, { apiVersion, kind, props, table }]),
  ),
  resourceClasses: {
    ...typeOfClass,
    ...Object.fromEntries(aliases.map(([alias, className]) => [alias, typeOfClass[className] as string])),
  },
  propertyClasses,
  records: withoutDocs(records),
};

writeGenerated(
  directory,
  { kinds: table, ...CUSTOM_TABLES },
  [
    ...Object.entries(allRecords).map(([name, record]) =>
      declareRecord(name, record, { deferred: "Reference" }),
    ),
    ...allKinds.map(declareKind),
    ...aliases.map(([alias, className]) => declareAlias(alias, className)),
    ...propertyClasses.map((name) => declarePropertyClass(name, name)),
  ].join(""),
);
