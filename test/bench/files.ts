import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Writes text as it is, and anything else as JSON. */
export function writeFile(root: string, path: string, content: string | object): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(
    join(root, path),
    typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`,
  );
}

export function git(root: string, ...args: string[]): string {
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"];
  return execFileSync("git", [...identity, ...args], {
    cwd: root,
    encoding: "utf8",
    maxBuffer: Infinity,
  }).trim();
}

/** Commits everything, making the directory a repository first if it isn't one. */
export function commitAll(root: string, message = "Start"): void {
  git(root, "-c", "init.defaultBranch=main", "init", "--quiet");
  git(root, "add", "--all");
  git(root, "commit", "--quiet", "--message", message);
}
