import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { realPathOf } from "chant-host/plugin-kit";
import { statOf } from "../safety/files.ts";
import type { Mirror } from "./mirror.ts";

/** The real path that one of git's pointer files names. A relative one is from `dir`. */
function pointerIn(dir: string, name: string): string | null {
  const file = realPathOf(join(dir, name));
  if (!statOf(file)?.isFile()) return null;
  return realPathOf(
    resolve(
      dir,
      readFileSync(file, "utf8")
        .replace(/^gitdir: /, "")
        .trimEnd(),
    ),
  );
}

/**
 * The `.git` file of the worktree that `<git directory>/worktrees/<name>` stands for. Null if that is not copied: the
 * copy must not know of it, or `git worktree repair`, `move` and `remove` would act on the real one.
 */
export function copiedWorktree(entry: string, mirror: Mirror): string | null {
  const [checkout = ""] = mirror.roots;
  // The entry of a checkout that was moved by hand still names the old place.
  if (pointerIn(checkout, ".git") === entry) return join(checkout, ".git");
  const named = pointerIn(entry, "gitdir");
  return named !== null && mirror.isCopied(named) ? named : null;
}
