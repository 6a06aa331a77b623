import type { Need, PackageManifest } from "../../contract.ts";
import { resolveFrom } from "./paths.ts";

/** It stands alone, or after a variable for the file's own directory. */
const UPWARDS = /(?<=^|[^\w./\\-]|[})]\/|Dir\/|(?<![\w./\\-])\.\/)(?:\.\.[/\\]+)+[^\s"'`<>,;:=()[\]{}$*|&]*/g;
/** A group of a regular expression, which matches paths and reads none. */
const OPENS_A_GROUP = /^\([[.?\\]/;
const IN_COMMENT = /^\s*(?:#|\/\/|\/?\*|<!--)/;

/** The part of a path that stands before a wildcard or a variable. */
export function knownPartOf(path: string, next: string): string {
  const plain = path.replaceAll(/\\+/g, "/");
  return /[$*{]/.test(next) ? plain.replace(/[^/]*$/, "") : plain;
}

/**
 * The paths above its own directory that a file spells out. Tools have endless settings that take one, such as a
 * source directory, a key or a script, so each counts without our knowing which setting it is.
 */
export function pathsMentionedIn(source: PackageManifest): Need[] {
  const { text } = source;
  if (!text.includes("../") && !text.includes("..\\")) return [];
  return [...text.matchAll(UPWARDS)].flatMap(({ 0: written, index: at }) => {
    if (IN_COMMENT.test(text.slice(text.lastIndexOf("\n", at) + 1, at))) return [];
    const next = text.slice(at + written.length, at + written.length + 2);
    if (OPENS_A_GROUP.test(next)) return [];
    const path = resolveFrom(source.path, knownPartOf(written, next.charAt(0)));
    return path.includes("node_modules") ? [] : [{ target: `/${path}`, source, at, development: true }];
  });
}
