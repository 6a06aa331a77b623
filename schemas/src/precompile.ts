import standaloneCode from "ajv/dist/standalone/index.js";
import { createAjv, prepareFor } from "./compile.ts";
import { mapSchema } from "./prepare.ts";
import type { Schema } from "./prepare.ts";

function withoutProse(node: Schema): Schema {
  const lean = { ...node };
  delete lean.title;
  delete lean.description;
  return lean;
}

/** The source of a module whose default export is a `CompiledSchema`, and which runs without ajv. */
export function precompileSchema(use: "fragment" | "document", source: Schema): string {
  const prepared = prepareFor(use, source);
  const schema = mapSchema(prepared.schema, withoutProse);
  // A definition that is a function of its own is compiled only if a value reaches it.
  const options = {
    code: { source: true, esm: true },
    inlineRefs: false,
    validateSchema: false,
    meta: false,
  };
  const ajv = createAjv(schema, options);
  const code = standaloneCode(ajv, ajv.compile(schema)).replace(/export default \w+;/, "");
  return `${code}\nexport default { validate, keys: ${JSON.stringify(prepared.keys)} };\n`;
}
