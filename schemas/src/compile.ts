import { Ajv } from "ajv";
import type { ErrorObject, Options } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { openSchema, prepareSchema } from "./prepare.ts";
import type { OpenedSchema, Schema } from "./prepare.ts";

export type SchemaError = ErrorObject;

/** A compiled schema, whether the build made it or ajv did just now. */
export interface CompiledSchema {
  readonly validate: ((value: unknown) => boolean) & { errors?: SchemaError[] | null };
  /** See `OpenedSchema`. It is null unless the schema is a fragment of the declaration. */
  readonly keys: readonly string[] | null;
}

/** Checking against the meta-schema would double the cost, and compiling rejects a malformed keyword anyway. */
const QUICK_TO_COMPILE: Options = {
  validateSchema: false,
  meta: false,
  inlineRefs: false,
  code: { optimize: false },
};

/** `verbose` puts the failing schema on each error, which messages are worded from. */
export function createAjv(schema: Schema, options: Options = {}): Ajv {
  const Dialect = String(schema.$schema).includes("draft-07") ? Ajv : Ajv2020;
  return new Dialect({ allErrors: true, verbose: true, strict: false, logger: false, ...options });
}

export function prepareFor(use: "fragment" | "document", schema: Schema): OpenedSchema {
  const prepared = prepareSchema(schema);
  return use === "fragment" ? openSchema(prepared) : { schema: prepared, keys: null };
}

/** Compiles at run time. With the use `foreign`, the schema is taken as plain JSON Schema, without our shorthand. */
export function compileSchema(use: "fragment" | "document" | "foreign", source: Schema): CompiledSchema {
  const { schema, keys } = use === "foreign" ? { schema: source, keys: null } : prepareFor(use, source);
  const ajv = createAjv(schema, QUICK_TO_COMPILE);
  if (use === "foreign") addFormats.default(ajv);
  return { validate: ajv.compile(schema), keys };
}
