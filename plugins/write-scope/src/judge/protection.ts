import { pathGlob, subtreeGlob } from "@chant-host/lib/path-glob";
import { isJsonObject, pointerTokens } from "chant-host/plugin";
import type { ClassScope, PathWrite } from "../../contract.ts";

type Entry = NonNullable<ClassScope["protected"]>[number];
type Pattern = readonly string[];

/** One entry of a `protected` list. */
export interface Protection {
  readonly path: string;
  readonly except: readonly string[];
  readonly pointer: string;
  covers(write: PathWrite): boolean;
}

/** Tests for the directories on the way to a glob's matches. Past a `**` that would be every directory. */
function approachesOf(glob: string): ((path: string) => boolean)[] {
  const segments = glob.split("/");
  const depth = segments.includes("**") ? segments.indexOf("**") : segments.length - 1;
  return segments.slice(0, depth).map((_, index) => pathGlob(segments.slice(0, index + 1).join("/")));
}

export function protectionOf(entry: Entry, pointer: string): Protection {
  const { path, except = [] } = typeof entry === "string" ? { path: entry } : entry;
  const isAtOrBelow = subtreeGlob(path);
  const approaches = approachesOf(path);
  return {
    path,
    except,
    pointer,
    covers(write) {
      // A link in place of a directory above the path would decide what the path holds.
      return isAtOrBelow(write.path) || (write.isLink && approaches.some((test) => test(write.path)));
    },
  };
}

function ownValue(container: object, key: string): unknown {
  return Object.hasOwn(container, key) ? Reflect.get(container, key) : undefined;
}

function agree(before: unknown, after: unknown, ignored: readonly Pattern[]): boolean {
  if (before === after || ignored.some((pattern) => pattern.length === 0)) return true;
  const bothLists = Array.isArray(before) && Array.isArray(after);
  if (!bothLists && !(isJsonObject(before) && isJsonObject(after))) return false;

  const [older, newer] = [before as object, after as object];
  return [...new Set([...Object.keys(older), ...Object.keys(newer)])].every((key) => {
    const below = ignored
      .filter(([token]) => token === "*" || token === key)
      .map((pattern) => pattern.slice(1));
    return agree(ownValue(older, key), ownValue(newer, key), below);
  });
}

/** Whether two JSON objects differ only in the top-level keys and JSON Pointers that `except` lists. */
export function differOnlyIn(before: unknown, after: unknown, except: readonly string[]): boolean {
  if (!isJsonObject(before) || !isJsonObject(after)) return false;
  const keys = except.filter((item) => !item.startsWith("/"));
  const without = (object: object): object =>
    Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
  const pointers = except.filter((item) => item.startsWith("/")).map(pointerTokens);
  return agree(without(before), without(after), pointers);
}
