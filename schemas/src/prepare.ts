import shared from "../definitions.schema.json" with { type: "json" };

export type Schema = Record<string, unknown>;

/** A schema split so that the kernel can judge the top-level keys, some of which other plugins may own. */
export interface OpenedSchema {
  readonly schema: Schema;
  /** The keys it knows, or null if it was not a closed object. */
  readonly keys: readonly string[] | null;
}

const SHARED_PREFIX = "chant:";
const DEFINITIONS: Readonly<Record<string, Schema>> = shared.$defs;
const SCHEMA_MAPS = new Set(["properties", "patternProperties", "$defs", "definitions"]);
const DATA_KEYWORDS = new Set(["const", "enum", "default", "examples", "required"]);

/** Rebuilds a schema from the leaves up, without mistaking data or property names for keywords. */
export function mapSchema(schema: Schema, change: (node: Schema) => Schema): Schema {
  const visit = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(visit);
    return typeof value === "object" && value !== null ? mapSchema(value as Schema, change) : value;
  };
  const visitKeyword = (keyword: string, value: unknown): unknown => {
    if (DATA_KEYWORDS.has(keyword)) return value;
    if (!SCHEMA_MAPS.has(keyword)) return visit(value);
    return Object.fromEntries(Object.entries(value as Schema).map(([name, child]) => [name, visit(child)]));
  };
  const keywords = Object.entries(schema).map(([keyword, value]) => [keyword, visitKeyword(keyword, value)]);
  return change(Object.fromEntries(keywords));
}

function inlineSharedDefinition(node: Schema): Schema {
  const { $ref, ...rest } = node;
  if (typeof $ref !== "string" || !$ref.startsWith(SHARED_PREFIX)) return node;
  const definition = DEFINITIONS[$ref.slice(SHARED_PREFIX.length)];
  if (!definition) throw new Error(`there is no shared definition called ${$ref}`);
  return { ...definition, ...rest };
}

function admitExtensionKeys(node: Schema): Schema {
  const isClosed = node.additionalProperties === false && node.patternProperties === undefined;
  return isClosed ? { ...node, patternProperties: { "^x-": true } } : node;
}

/**
 * Turns our shorthand into plain JSON Schema: `chant:<name>` references are inlined, and a closed
 * object admits `x-` keys unless it states its own `patternProperties`.
 */
export function prepareSchema(schema: Schema): Schema {
  return mapSchema(schema, (node) => admitExtensionKeys(inlineSharedDefinition(node)));
}

export function openSchema(prepared: Schema): OpenedSchema {
  if (prepared.additionalProperties !== false) return { schema: prepared, keys: null };
  const schema = { ...prepared };
  delete schema.additionalProperties;
  delete schema.patternProperties;
  return { schema, keys: Object.keys(prepared.properties ?? {}) };
}
