import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { composeDeclarationSchema } from "@chant-host/schemas/compose";
import { prepareSchema } from "@chant-host/schemas/prepare";
import type { Schema } from "@chant-host/schemas/prepare";
import { readJson, schemaOf } from "./project.ts";
import type { BuiltInSource } from "./project.ts";

const DIALECT = "https://json-schema.org/draft/2020-12/schema";
const BASE_SCHEMAS = ["host-config", "plugin-manifest", "workspace-kinds", "workspace-principals"];

/** A plugin states only what success looks like. The header and the error envelope are the same for all. */
function outputSchema({ title, $defs, ...success }: Schema, hasHeader: boolean): Schema {
  const outcome = { anyOf: [success, { $ref: "chant:failure" }] };
  return prepareSchema({
    title,
    allOf: hasHeader ? [{ $ref: "chant:header" }, outcome] : [outcome],
    $defs: $defs ?? {},
  });
}

export function publishSchemas(builtIns: readonly BuiltInSource[], directory: string): void {
  const schemas = new Map<string, Schema>();
  for (const name of BASE_SCHEMAS)
    schemas.set(`${name}.schema.json`, prepareSchema(readJson(`schemas/${name}.schema.json`)));

  const fragments = builtIns.flatMap((builtIn) => {
    return (builtIn.manifest.fields ?? []).map((field) => ({
      ...field,
      schema: schemaOf(builtIn, field.schema),
    }));
  });
  schemas.set("chant.workspace.schema.json", composeDeclarationSchema(fragments));

  const publishers = new Map<string, BuiltInSource>();
  for (const builtIn of builtIns) {
    for (const { output } of [...(builtIn.manifest.commands ?? []), ...(builtIn.manifest.extends ?? [])]) {
      if (!output?.schema) continue;
      const name = basename(output.schema);
      if (schemas.has(name) && publishers.get(name) !== builtIn)
        throw new Error(`two schemas are published as ${name}`);
      publishers.set(name, builtIn);
      schemas.set(name, outputSchema(schemaOf(builtIn, output.schema), output.contract !== undefined));
    }
  }

  mkdirSync(directory, { recursive: true });
  for (const [name, schema] of schemas) {
    writeFileSync(join(directory, name), `${JSON.stringify({ $schema: DIALECT, ...schema }, null, 2)}\n`);
  }
}
