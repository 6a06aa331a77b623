import { existsSync, realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import { ChantError } from "chant-host/plugin";
import { pathFrom } from "./paths.ts";

const CODE_FILE = /\.[cm]?[jt]sx?$/;
const SETTINGS_FILE = /^(?:chant\.(?:config|workspace|host)\..+|package\.json|tsconfig(?:\..+)?\.json)$/;

/**
 * Fails if an output such as `-o` names would replace a source, a project's settings, or one of the
 * other files that the command read. Paths are absolute or from `cwd`, and links are followed.
 */
export function refuseToOverwriteInput(
  cwd: string,
  outputs: readonly string[],
  read: readonly string[] = [],
): void {
  const existing = (paths: readonly string[]): string[] =>
    paths.map((path) => resolve(cwd, path)).filter((path) => existsSync(path));
  const inputs = new Set(existing(read).map((path) => realpathSync(path)));
  for (const output of existing(outputs)) {
    const real = realpathSync(output);
    if (!inputs.has(real) && !CODE_FILE.test(real) && !SETTINGS_FILE.test(basename(real))) continue;
    throw new ChantError("usage-invalid", `the output would overwrite ${pathFrom(cwd, output)}, an input`, {
      remedy: "Give --output another name.",
    });
  }
}
