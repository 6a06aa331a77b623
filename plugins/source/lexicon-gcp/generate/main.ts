import { readFileSync } from "node:fs";
import { join } from "node:path";
import { declarePropertyClass, declareRecord } from "chant-host/lexicon-kit";
import type { RecordShape } from "chant-host/lexicon-kit";
import { authoredNames, writeGenerated } from "chant-host/lexicon-kit/generate";
import { declareAlias } from "../../shared/kubernetes/kinds.ts";
import type { KindSet } from "../../shared/kubernetes/kinds.ts";
import type { KindsTable, NestedTable, ReferencesTable } from "../src/tables.ts";
import { aliasesOf, partsOf } from "./names.ts";
import { COMMON, nestedIn, propsOf } from "./records.ts";

/** The declarations use these names. */
const IMPORTED = ["Deferred", "Resource", "Omit", "Record"];

const directory = join(import.meta.dirname, "..");
const source = JSON.parse(readFileSync(join(import.meta.dirname, "kinds.json"), "utf8")) as KindSet;
const references = JSON.parse(
  readFileSync(join(import.meta.dirname, "references.json"), "utf8"),
) as ReferencesTable;
const { records } = source;
const aliases = aliasesOf(source.kinds, [...IMPORTED, ...authoredNames(directory)]);

const table: KindsTable = { kinds: {}, classes: {} };
const nested: NestedTable = {};
const services: Record<string, Record<string, RecordShape>> = {};
const declarations: string[] = [];

for (const schema of source.kinds) {
  const { kind, props } = schema;
  const { service, short } = partsOf(schema);
  const type = `GCP::${service}::${short}`;
  const own = propsOf(records[props] as RecordShape, records);
  const below = nestedIn(own, records);
  const reached = Object.fromEntries(below.map(({ record }) => [record, records[record]]));
  const names = [kind, ...[...aliases].filter(([, target]) => target === kind).map(([alias]) => alias)];
  // Of two objects under one key, the nearer gets the class.
  const classes = new Map(below.toReversed().map(({ key, record }) => [key, record]));

  table.kinds[type] = { ...schema, table: `services/${service}` };
  Object.assign((services[`services/${service}`] ??= { ...COMMON }), { [props]: own }, reached);
  nested[type] = [...classes.keys()];
  declarations.push(
    `export declare class ${kind} extends GcpResource {\n  constructor(props?: ${props});\n}\n`,
  );
  for (const name of names) {
    table.classes[name] = type;
    if (name !== kind) declarations.push(declareAlias(name, kind));
    for (const [key, record] of classes) declarations.push(declarePropertyClass(`${name}_${key}`, record));
  }
}

const used = Object.assign({}, ...Object.values(services)) as Record<string, RecordShape>;
const interfaces = Object.entries(used).map(([name, record]) =>
  declareRecord(name, record, { deferred: "Reference" }),
);
writeGenerated(
  directory,
  { kinds: table, nested, references, ...services },
  [...interfaces, ...declarations].join(""),
);
