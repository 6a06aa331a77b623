/** A template without the differences that CloudFormation doesn't see. */
import { objectOf } from "chant-host/lexicon-kit";
import { isJsonObject } from "chant-host/plugin";
import type { Json, JsonObject } from "chant-host/plugin";
import { functionOf } from "../functions.ts";

export function mapped(
  object: JsonObject,
  change: (value: Json, key: string) => Json | undefined,
): JsonObject {
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [key, value === undefined ? value : change(value, key)]),
  );
}

function unlessEmpty(value: Json | undefined): Json | undefined {
  return value == null || (typeof value === "object" && Object.keys(value).length === 0) ? undefined : value;
}

function asList(value: Json | undefined): Json | undefined {
  return unlessEmpty([value ?? []].flat());
}

function withPlainFunctions(value: Json): Json {
  const [name, argument = null] = functionOf(value) ?? [];
  const parts = [argument].flat();
  if (name === "Fn::GetAtt" && parts.every((part) => typeof part === "string"))
    return { [name]: parts.join(".") };
  if (name === "Fn::GetAZs" && argument === null) return { [name]: "" };
  if (name === "Fn::Select" && typeof parts[0] === "number")
    return { [name]: [String(parts[0]), ...parts.slice(1).map(withPlainFunctions)] };
  if (Array.isArray(value)) return value.map(withPlainFunctions);
  return isJsonObject(value) ? mapped(value, withPlainFunctions) : value;
}

export function essenceOf({
  AWSTemplateFormatVersion = "2010-09-09",
  Transform,
  Resources,
  ...sections
}: JsonObject): Json {
  const resources = mapped(objectOf(Resources), (resource) => {
    if (!isJsonObject(resource)) return resource;
    return {
      ...resource,
      Properties: unlessEmpty(resource.Properties),
      DependsOn: asList(resource.DependsOn),
    };
  });
  return withPlainFunctions({
    AWSTemplateFormatVersion,
    Transform: asList(Transform),
    Resources: resources,
    ...mapped(sections, unlessEmpty),
  });
}
