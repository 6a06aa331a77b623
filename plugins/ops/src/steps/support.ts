import { randomUUID } from "node:crypto";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { ChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import type { StepContext } from "../../contract.ts";

export function stepFailed(message: string, remedy?: string): ChantError {
  return new ChantError("step-failed", message, { remedy });
}

/** A step's arguments, once they match the manifest's schema of that name. */
export async function argumentsOf<Args>(
  plugin: Plugin,
  schema: string,
  { args }: StepContext,
): Promise<Args> {
  const [problem] = (await plugin.validator(schema))(args);
  if (problem) throw stepFailed(`its arguments are invalid: ${problem.message}`, problem.remedy);
  return args as Args;
}

/** Has a build output made under another name, so that nobody finds half of it. Being no source, it passes no guard. */
export async function produce(path: string, make: (temporary: string) => Promise<unknown>): Promise<void> {
  const temporary = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await make(temporary);
    await rename(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
}
