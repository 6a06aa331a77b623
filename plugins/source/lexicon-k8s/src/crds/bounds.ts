/** The limits on single values that the API server enforces, beyond what every lexicon's schemas get. */
import { SchemaReducer } from "chant-host/lexicon-kit";
import type { JsonSchema, Shape } from "chant-host/lexicon-kit";

/** The server reads patterns as Go does. JavaScript has no such flags, classes, anchors or quoting. */
const GO_ONLY = /\(\?[^:]|\[:\^?[a-z]+:\]|\[\^?\]|\\[AaCQzPp]|\\x\{|\\\d/;

function patternOf({ pattern }: JsonSchema): string | undefined {
  if (typeof pattern !== "string" || GO_ONLY.test(pattern)) return undefined;
  try {
    new RegExp(pattern);
    return pattern;
  } catch {
    return undefined;
  }
}

function textShape(schema: JsonSchema): Shape {
  const { minLength: min, maxLength: max } = schema as { minLength?: number; maxLength?: number };
  const pattern = patternOf(schema);
  return (min ?? max ?? pattern) === undefined ? "string" : { scalar: "string", min, max, pattern };
}

/** In a definition, `exclusiveMinimum` is a switch beside `minimum`. */
function numberShape({ type, minimum, maximum, exclusiveMinimum, exclusiveMaximum }: JsonSchema): Shape {
  return {
    scalar: "number",
    ...(exclusiveMinimum === true ? { above: minimum } : { min: minimum }),
    ...(exclusiveMaximum === true ? { below: maximum } : { max: maximum }),
    integer: type === "integer" || undefined,
  };
}

export class DefinitionReducer extends SchemaReducer {
  override shapeOf(schema: JsonSchema, name: string): Shape {
    if (schema["x-kubernetes-int-or-string"]) return { oneOf: ["number", textShape(schema)] };
    if (schema.type === "integer" || schema.type === "number") return numberShape(schema);
    const shape = super.shapeOf(schema, name);
    return shape === "string" ? textShape(schema) : shape;
  }
}
