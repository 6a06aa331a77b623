import { existsSync } from "node:fs";
import { join } from "node:path";
import { ancestorsOf } from "../tree/paths.ts";

/** The nearest directory that holds `.git`, which is a file in a linked worktree. It starts no process. */
export function findGitRoot(dir: string): string | null {
  for (const candidate of ancestorsOf(dir)) {
    if (existsSync(join(candidate, ".git"))) return candidate;
  }
  return null;
}
