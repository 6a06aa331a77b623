import { dirname, relative, sep } from "node:path";

/** An absolute directory and each one above it, nearest first. */
export function* ancestorsOf(dir: string): Generator<string> {
  let current = dir;
  yield current;
  while (dirname(current) !== current) {
    current = dirname(current);
    yield current;
  }
}

/** The way from one absolute path to another, with `/` separators, and `.` if they are the same. */
export function pathFrom(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, "/") || ".";
}
