import type { CompiledSchema, SchemaError } from "@chant-host/schemas/compile";
import { pointerTo, pointerTokens } from "chant-host/plugin";
import type { SchemaProblem, Validator } from "chant-host/plugin";
import { suggest } from "./suggest.ts";

const NONE: readonly SchemaProblem[] = Object.freeze([]);

/** These only say that an error reported beside them happened. */
const SUMMARY_KEYWORDS = new Set(["if", "propertyNames"]);

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: "a list",
  boolean: "true or false",
  integer: "a whole number",
  null: "null",
  number: "a number",
  object: "an object",
  string: "a string",
};

export function unknownField(
  parent: string,
  key: string,
  known: Iterable<string>,
  extensible = true,
): SchemaProblem {
  const rule = extensible ? "; only fields named x-... may be added" : "";
  return {
    pointer: parent + pointerTo(key),
    part: "key",
    message: `unknown field ${JSON.stringify(key)}${rule}`,
    remedy: suggest(key, known, extensible ? `Remove it, or rename it to "x-${key}".` : "Remove it."),
  };
}

function nameOf(pointer: string): string {
  const tokens = pointerTokens(pointer);
  const last = tokens.pop();
  if (last === undefined) return "the document";
  return /^\d+$/.test(last) && tokens.length > 0 ? `an item of "${tokens.at(-1)}"` : JSON.stringify(last);
}

function requirementOf(error: SchemaError): string {
  const { params } = error;
  if (typeof error.parentSchema?.errorMessage === "string") return error.parentSchema.errorMessage;
  switch (error.keyword) {
    case "type":
      return `must be ${[params.type]
        .flat()
        .map((type: string) => TYPE_NAMES[type])
        .join(" or ")}`;
    case "enum":
      return `must be one of ${params.allowedValues.map((value: unknown) => JSON.stringify(value)).join(", ")}`;
    case "const":
      return `must be ${JSON.stringify(params.allowedValue)}`;
    case "uniqueItems":
      return `lists ${JSON.stringify((error.data as unknown[])[params.i])} twice`;
    case "minItems":
    case "minProperties":
    case "minLength":
      return params.limit === 1 ? "can't be empty" : String(error.message);
    default:
      return String(error.message).replace("NOT", "not");
  }
}

function describe(error: SchemaError, base: string): SchemaProblem {
  const pointer = base + error.instancePath;
  const { keyword, params, parentSchema, propertyName } = error;
  if (keyword === "additionalProperties") {
    const extensible = parentSchema?.patternProperties?.["^x-"] !== undefined;
    return unknownField(
      pointer,
      params.additionalProperty,
      Object.keys(parentSchema?.properties ?? {}),
      extensible,
    );
  }
  if (keyword === "required") {
    const field = JSON.stringify(params.missingProperty);
    return {
      pointer,
      part: "value",
      message: `${nameOf(pointer)} lacks the field ${field}`,
      remedy: `Add ${field}.`,
    };
  }
  if (propertyName !== undefined) {
    const message = `the key ${JSON.stringify(propertyName)} ${requirementOf(error)}`;
    return { pointer: pointer + pointerTo(propertyName), part: "key", message, remedy: "Rename the key." };
  }
  return { pointer, part: "value", message: `${nameOf(pointer)} ${requirementOf(error)}` };
}

/** A value's problems, with pointers that start at `base`. An unknown key comes first, as it often explains a missing one. */
export function problemsOf(schema: CompiledSchema, value: unknown, base = ""): readonly SchemaProblem[] {
  if (schema.validate(value)) return NONE;
  const isUnknownKey = (error: SchemaError): number => Number(error.keyword === "additionalProperties");
  return (schema.validate.errors ?? [])
    .filter((error) => !SUMMARY_KEYWORDS.has(error.keyword))
    .sort((a, b) => isUnknownKey(b) - isUnknownKey(a))
    .map((error) => describe(error, base));
}

export function validatorOf(schema: CompiledSchema): Validator {
  return (value) => problemsOf(schema, value);
}
