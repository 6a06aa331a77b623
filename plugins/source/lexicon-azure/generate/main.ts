import { readFileSync } from "node:fs";
import { join } from "node:path";
import { declareRecord } from "chant-host/lexicon-kit";
import type { RecordShape, Shape } from "chant-host/lexicon-kit";
import { authoredNames, writeGenerated } from "chant-host/lexicon-kit/generate";
import { attributesOf, KEYWORDS, nestedRecords } from "../src/tables.ts";
import type { ProviderTable, ResourceSchema, ResultsTable } from "../src/tables.ts";
import { classNames } from "./class-names.ts";

const DIRECTORY = join(import.meta.dirname, "..");
const STYLE = { deferred: "Expression" };

function readTables<Table>(file: string): Record<string, Table> {
  return JSON.parse(readFileSync(join(import.meta.dirname, file), "utf8")) as Record<string, Table>;
}

function inFolder(folder: string, tables: Record<string, object>): Record<string, object> {
  return Object.fromEntries(Object.entries(tables).map(([name, table]) => [`${folder}/${name}`, table]));
}

const providers = readTables<ProviderTable>("types.json");
const types = Object.values(providers).flatMap(({ resources }) => Object.keys(resources));
const names = classNames(types, authoredNames(DIRECTORY));

/** Providers reuse names such as `Sku`, and all their records land in one module. */
function interfaceName(provider: string, record: string): string {
  return `${provider}$${record}`;
}

function qualified(provider: string, shape: Shape): Shape {
  if (typeof shape === "string") return shape;
  if ("record" in shape) return { record: interfaceName(provider, shape.record) };
  if ("list" in shape) return { list: qualified(provider, shape.list) };
  if ("map" in shape) return { map: qualified(provider, shape.map) };
  return "oneOf" in shape ? { oneOf: shape.oneOf.map((option) => qualified(provider, option)) } : shape;
}

function declareInterface(provider: string, name: string, record: RecordShape): string {
  const fields = Object.entries(record.fields).map(([key, shape]) => [key, qualified(provider, shape)]);
  return declareRecord(name, { ...record, fields: Object.fromEntries(fields) }, STYLE);
}

function declareClass(provider: string, type: string, { resources, records }: ProviderTable): string {
  const [name = "", ...aliases] = names.get(type) ?? [];
  const [version, schema] = Object.entries(resources[type] ?? {})[0] as [string, ResourceSchema];
  const { top, properties } = schema;
  const own: RecordShape["fields"] = { ...KEYWORDS, copy: "any", ...properties.fields, ...top.fields };
  const condition = { oneOf: [...new Set<Shape>([own.condition ?? "boolean", "boolean"])] };
  const fields = { ...own, condition, name: "string", properties: { map: "any" } } as const;
  const attributes = attributesOf(schema).map((key) => `  readonly ${JSON.stringify(key)}: Expression;\n`);
  const nested = nestedRecords(schema, records).map(
    (record) => `export declare const ${name}_${record}: Nested<${interfaceName(provider, record)}>;\n`,
  );
  return [
    declareInterface(provider, `${name}Props`, { fields, rest: properties.rest }),
    `/** ${type}, at ${version} by default. */\nexport declare class ${name} extends AzureResource {\n`,
    `  constructor(props?: ${name}Props, options?: ResourceOptions);\n${attributes.join("")}}\n`,
    ...aliases.map((alias) => `export { ${name} as ${alias} };\n`),
    ...nested,
  ].join("");
}

const declarations = Object.entries(providers).flatMap(([provider, table]) => [
  ...Object.entries(table.records).map(([name, record]) =>
    declareInterface(provider, interfaceName(provider, name), record),
  ),
  ...Object.keys(table.resources).map((type) => declareClass(provider, type, table)),
]);

writeGenerated(
  DIRECTORY,
  {
    classes: Object.fromEntries([...names].flatMap(([type, all]) => all.map((name) => [name, type]))),
    providers: Object.keys(providers),
    ...inFolder("providers", providers),
    ...inFolder("results", readTables<ResultsTable>("results.json")),
  },
  declarations.join(""),
);
