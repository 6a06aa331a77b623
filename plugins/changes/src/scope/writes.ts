import { posix } from "node:path";
import type { PathWrite } from "chant-host/contracts/write-scope";
import type { Repository } from "chant-host/plugin";
import type { Touch } from "../git/history.ts";

const CHANGES: Readonly<Record<string, PathWrite["change"]>> = { A: "added", D: "deleted" };

/** Turns a path from the git root into one from the workspace root. */
export function pathsFrom(root: string): (path: string) => string {
  if (root === ".") return (path) => path;
  return (path) =>
    path.startsWith(`${root}/`) ? path.slice(root.length + 1) : posix.relative(`/${root}`, `/${path}`);
}

export function writeOf(repository: Repository, { raw }: Touch, path: string): PathWrite {
  const change = CHANGES[raw.slice(-1)] ?? "modified";
  return {
    path,
    change,
    // The new mode stands here, and those of regular files start with 100.
    isLink: change !== "deleted" && !raw.startsWith("100", ":000000 ".length),
    async added() {
      const [, , , newId = ""] = raw.split(" ");
      return (await repository.readObject(newId))?.content ?? null;
    },
    async versions() {
      const [, , oldId = "", newId = ""] = raw.split(" ");
      const [before, after] = await Promise.all([repository.readObject(oldId), repository.readObject(newId)]);
      // A merge's own "before" is a file that git made up and has thrown away.
      return before && after && raw.startsWith(":100")
        ? { before: before.content, after: after.content }
        : null;
    },
  };
}
