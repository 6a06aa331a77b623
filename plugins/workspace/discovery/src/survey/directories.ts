import { posix } from "node:path";

const INSTALLED = /(?:^|\/)node_modules(?:\/|$)/;

export function isHidden(dir: string): boolean {
  return /(?:^|\/)\.[^/]/.test(dir);
}

/** The directories that hold these files, each before those inside it. */
export function directoriesOf(files: readonly string[]): string[] {
  return [...ancestorsOf(files)].filter((dir) => dir !== "." && !INSTALLED.test(dir)).sort();
}

/** The nearest of the directories that is at or above a path. */
export function enclosing(path: string, directories: ReadonlySet<string>): string | undefined {
  for (let dir = path; dir !== "."; dir = posix.dirname(dir)) {
    if (directories.has(dir)) return dir;
  }
  return undefined;
}

/** Every directory that is above one of these. */
export function ancestorsOf(directories: Iterable<string>): Set<string> {
  const ancestors = new Set(["."]);
  for (const path of directories) {
    for (let dir = posix.dirname(path); !ancestors.has(dir); dir = posix.dirname(dir)) ancestors.add(dir);
  }
  return ancestors;
}
