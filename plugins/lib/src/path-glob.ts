import picomatch from "picomatch";

/** Dot-files match, and so does a name with a line break in it, which would otherwise slip past `**`. */
const SYNTAX = { dot: true, flags: "s", noextglob: true, nonegate: true, posix: true };

/** A test for a whole path. The glob has `*`, `?`, `**`, `[...]` and `{a,b}`, and also matches its own text. */
export function pathGlob(glob: string): (path: string) => boolean {
  if (!/[*?[{]/.test(glob)) return (path) => path === glob;
  const pattern = picomatch.makeRe(glob.replaceAll(/[()|]/g, "\\$&"), SYNTAX);
  return (path) => path === glob || pattern.test(path);
}

/** Whether a test holds for a path, or for a directory above it. */
export function holdsAtOrAbove(path: string, test: (path: string) => boolean): boolean {
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
    if (test(path.slice(0, end))) return true;
  }
  return false;
}
