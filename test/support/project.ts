import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { test } from "@jest/globals";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/chant.cjs");

export function hasProgram(name) {
  return spawnSync("sh", ["-c", 'command -v "$0"', name]).status === 0;
}

/** `test`, or a skipped test that says which program is missing. `.ci/run` installs them all. */
export function testWith(...programs) {
  const missing = programs.filter((name) => !hasProgram(name));
  if (missing.length === 0) return test;
  return (name, run) => {
    console.warn(`Skipping "${name}": it needs ${missing.join(" and ")}.`);
    test.skip(`${name} (needs ${missing.join(" and ")})`, run);
  };
}
