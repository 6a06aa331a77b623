import { ChantError, messageOf } from "chant-host/plugin";
import type { JsonObject, JsonService, Validator } from "chant-host/plugin";
import { parseJson, readJson } from "./parse.ts";
import { validatorOf } from "./problems.ts";
import { closest } from "./suggest.ts";

async function compile(schema: JsonObject): Promise<Validator> {
  const { compileSchema } = await import("@chant-host/schemas/compile");
  try {
    return validatorOf(compileSchema("foreign", schema));
  } catch (error) {
    throw new ChantError("schema-invalid", `the JSON Schema does not compile: ${messageOf(error)}`, {
      remedy: "Correct the schema. Drafts 2020-12 and 07 are read.",
    });
  }
}

export const json: JsonService = {
  parse: parseJson,
  read: readJson,
  edit: async (text, edits) => (await import("./edit.ts")).editJson(text, edits),
  compile,
  closest,
};
