import { posix, relative, sep } from "node:path";

/** Joins paths of a tree, where `.` is the top. Neither may have a `..` segment. */
export function joinPath(dir: string, path: string): string {
  if (dir === ".") return path;
  return path === "." ? dir : `${dir}/${path}`;
}

/** Whether a path of a tree is the directory, or lies below it. */
export function isWithin(path: string, dir: string): boolean {
  return dir === "." || path === dir || path.startsWith(`${dir}/`);
}

/** The way from one absolute path to another, with `/` separators, and `.` if they are the same. */
export function pathFrom(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, "/") || ".";
}

/** Whether the result of `pathFrom` leads out of where it starts. */
export function leadsOutside(path: string): boolean {
  return path === ".." || path.startsWith("../");
}

/** A path, then each directory above it. The last is `.`, unless the path leads outside or is absolute. */
export function* selfAndAncestors(path: string): Generator<string> {
  for (let current = path; ; current = posix.dirname(current)) {
    yield current;
    if (current === "." || current === ".." || current === "/") return;
  }
}
