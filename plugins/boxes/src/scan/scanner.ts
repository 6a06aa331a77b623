import { findSecrets } from "@chant-host/lib/secrets/find";
import type { Shape } from "@chant-host/lib/secrets/shapes";
import { ChantError, messageOf } from "chant-host/plugin";
import type { Contribution, Plugin } from "chant-host/plugin";
import { secretPatternPoint } from "../../contract.ts";
import type { SecretPattern, SecretScanner } from "../../contract.ts";

const MAX_BYTES = 1024 * 1024;

async function shapeOf(contribution: Contribution<SecretPattern>): Promise<Shape> {
  const { what, pattern } = contribution.applies ? await contribution.load() : contribution.data;
  try {
    if (typeof what !== "string" || typeof pattern !== "string")
      throw new Error('it needs the strings "what" and "pattern"');
    return { what, pattern: new RegExp(pattern, "gm") };
  } catch (error) {
    const subject = `the secret pattern "${contribution.name}" of plugin "${contribution.plugin}"`;
    throw new ChantError("plugin-invalid", `${subject} is malformed: ${messageOf(error)}`, {
      remedy: "Correct the pattern, or disable that plugin.",
    });
  }
}

export default async function createScanner(plugin: Plugin): Promise<SecretScanner> {
  const shapes = await Promise.all(plugin.contributions(secretPatternPoint).map(shapeOf));
  return {
    maxBytes: MAX_BYTES,
    scan: async (path, content) => (content.length > MAX_BYTES ? [] : findSecrets(path, content, shapes)),
  };
}
