/** An unquoted `2.0` is that text where a property takes text, such as a version, and else the number 2. */
import { entryOf, objectOf, optionsOf } from "chant-host/lexicon-kit";
import type { Records, Shape, TableReader } from "chant-host/lexicon-kit";
import { isJsonObject } from "chant-host/plugin";
import type { Json, JsonObject } from "chant-host/plugin";
import { functionOf } from "../functions.ts";
import { knownType } from "../tables.ts";
import { mapped } from "./essence.ts";

const DECIMAL = "\0decimal";

/** Stands for the value until its place is known. */
export function wholeDecimal(value: number): Json {
  return { [DECIMAL]: value };
}

function shapeBelow(shape: Shape, key: string, records: Records): Shape {
  const below = optionsOf(shape).flatMap((option): Shape[] => {
    if (typeof option === "string") return option === "any" ? [option] : [];
    if ("list" in option) return [option.list];
    if ("map" in option) return [option.map];
    const field = "record" in option ? entryOf(records[option.record]?.fields ?? {}, key) : undefined;
    return field ? [field] : [];
  });
  return { oneOf: below };
}

function takesNumber(shape: Shape): boolean {
  const scalars = optionsOf(shape).map((option) =>
    typeof option === "object" && "scalar" in option ? option.scalar : option,
  );
  return scalars.includes("number") || scalars.includes("any");
}

function settle(value: Json, shape: Shape = "string", records: Records = {}): Json {
  if (Array.isArray(value))
    return value.map((item: Json) => settle(item, shapeBelow(shape, "", records), records));
  if (!isJsonObject(value)) return value;
  const decimal = value[DECIMAL];
  if (typeof decimal === "number") return takesNumber(shape) ? decimal : decimal.toFixed(1);
  const [name, argument = null] = functionOf(value) ?? [];
  if (name) return { [name]: settle(argument, name === "Fn::If" ? { list: shape } : "string", records) };
  return mapped(value, (member, key) => settle(member, shapeBelow(shape, key, records), records));
}

export function withDecimalsSettled(template: JsonObject, tables: TableReader): JsonObject {
  if (!isJsonObject(template.Resources)) return objectOf(settle(template));
  const Resources = mapped(template.Resources, (resource) => {
    const known = knownType(tables, String(objectOf(resource).Type));
    if (!known) return resource;
    const { schema, records } = known;
    const Properties = settle(objectOf(resource).Properties ?? {}, { record: schema.props }, records);
    return { ...objectOf(resource), Properties };
  });
  return objectOf(settle({ ...template, Resources }));
}
