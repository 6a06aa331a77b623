import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { jsonService } from "chant-host/plugin";
import type { JsonObject, Validator } from "chant-host/plugin";
import { createTestWorkspace } from "./workspace.ts";

const validators = new Map<string, Promise<Validator>>();

async function compile(name: string): Promise<Validator> {
  const schema = JSON.parse(
    readFileSync(new URL(`schemas/${name}.schema.json`, import.meta.url), "utf8"),
  ) as JsonObject;
  const workspace = createTestWorkspace({ declaration: null });
  const json = await workspace.host.resolve(jsonService);
  workspace.remove();
  return json.compile(schema);
}

/** Fails unless the value matches `chant-host/schemas/<name>.schema.json`. */
export async function assertMatchesSchema(name: string, value: unknown): Promise<void> {
  const validator = validators.get(name) ?? compile(name);
  validators.set(name, validator);
  const problems = (await validator)(JSON.parse(JSON.stringify(value)));
  const lines = problems.map(({ pointer, message }) => `${pointer}: ${message}`);
  assert.ok(problems.length === 0, `the value does not match ${name}.schema.json:\n${lines.join("\n")}`);
}
