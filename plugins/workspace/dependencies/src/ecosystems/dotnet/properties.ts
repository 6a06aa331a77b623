import { posix } from "node:path";
import { parentOf } from "../../files/paths.ts";

/** Stands for text that only running MSBuild would give. XML can't hold it. */
export const UNKNOWN = "\0";
/** Stands for a directory of the SDK, of NuGet or of the build's output. */
export const ELSEWHERE = "\u0001";

const MAX_VALUES = 32;
const MAX_LENGTH = 4096;
const MAX_DEPTH = 20;
const SET_BY_THE_SDK =
  /^(?:msbuild(?:tools|bin|extensions|sdks|framework)\w*path\d*|vstoolspath|vctargetspath|nuget\w+|pkg\w+|netcore\w+|\w*(?:output|out|publish|target|artifacts|intermediate)(?:path|dir))$/;
const CALL = /^\[[\w.]+\]::(\w+)\((.*)\)$/s;
/** An argument, in any of three kinds of quotes or in none. */
const ARGUMENT = /\s*(?:(["'`])(.*?)\1|([^,]+))\s*(?:,|$)/gs;

/** Finds a file in a directory or above it. */
export type FileAbove = (dir: string, name: string) => string | undefined;

function closingOf(text: string, opening: number): number {
  for (let at = opening, depth = 0; at < text.length; at += 1) {
    if (text[at] === "(") depth += 1;
    else if (text[at] === ")" && --depth === 0) return at;
  }
  return text.length;
}

/** Too many values, or too long a one, are as good as unknown. */
function bounded(values: readonly string[]): string[] {
  const distinct = [...new Set(values)];
  return distinct.length > MAX_VALUES || distinct.some(({ length }) => length > MAX_LENGTH)
    ? [UNKNOWN]
    : distinct;
}

/**
 * The properties of one project. No condition is judged, so each has every value that it may be given.
 * A full path starts with a slash, and is from the tree's root.
 */
export class Properties {
  readonly #values = new Map<string, string[]>();
  readonly #dir: string;
  readonly #fileAbove: FileAbove;

  constructor(project: string, fileAbove: FileAbove) {
    this.#dir = `/${parentOf(project)}`;
    this.#fileAbove = fileAbove;
    this.#values.set("msbuildprojectdirectory", [this.#dir]);
    this.#values.set("projectdir", [`${this.#dir}/`]);
    this.#values.set("msbuildprojectname", [posix.parse(project).name]);
    this.#values.set("_directorybuildpropsfile", ["Directory.Build.props"]);
    this.#values.set("_directorybuildtargetsfile", ["Directory.Build.targets"]);
  }

  set(name: string, values: readonly string[], isConditional: boolean): void {
    const earlier = isConditional ? (this.#values.get(name.toLowerCase()) ?? []) : [];
    this.#values.set(name.toLowerCase(), bounded([...earlier, ...values]));
  }

  /** Each thing that a text in a file may come to. */
  fill(text: string, file: string, depth = 0): string[] {
    let filled = [""];
    let rest = text.replaceAll("\\", "/");
    for (let start; (start = rest.indexOf("$(")) >= 0;) {
      const end = closingOf(rest, start + 1);
      const before = rest.slice(0, start);
      const values = this.#evaluate(rest.slice(start + 2, end).trim(), file, depth);
      filled = bounded(filled.flatMap((head) => values.map((value) => head + before + value)));
      rest = rest.slice(end + 1);
    }
    return filled.map((head) => head + rest);
  }

  #evaluate(expression: string, file: string, depth: number): string[] {
    const name = expression.toLowerCase();
    if (name === "msbuildthisfiledirectory") return [`/${parentOf(file)}/`];
    if (name === "msbuildthisfilename") return [posix.parse(file).name];
    const [, method, list = ""] = CALL.exec(expression) ?? [];
    const isOneCall = closingOf(expression, expression.indexOf("(")) === expression.length - 1;
    if (method === undefined || !isOneCall || depth > MAX_DEPTH)
      return this.#values.get(name) ?? [SET_BY_THE_SDK.test(name) ? ELSEWHERE : UNKNOWN];
    return this.fill(list, file, depth + 1).map((filled) => {
      const given = [...filled.matchAll(ARGUMENT)].map(([, , quoted, bare]) => quoted ?? bare?.trim() ?? "");
      return this.#call(method.toLowerCase(), given, file) ?? UNKNOWN;
    });
  }

  /** The functions that paths are built with. */
  #call(method: string, given: readonly string[], file: string): string | undefined {
    const [first = "", second = `/${parentOf(file)}`] = given;
    const lastFull = given.findLastIndex((part) => part.startsWith("/"));
    const joined = given.slice(Math.max(lastFull, 0)).join("/");
    switch (method) {
      case "combine":
        return joined;
      case "getfullpath":
      case "normalizepath":
        return this.#full(joined);
      case "normalizedirectory":
        return `${this.#full(joined)}/`;
      case "ensuretrailingslash":
        return `${first}/`;
      case "getpathoffileabove":
        return this.#above(second, first);
      case "getdirectorynameoffileabove": {
        const found = this.#above(first, second);
        return found === undefined || found === ELSEWHERE ? found : posix.dirname(found);
      }
      default:
        return undefined;
    }
  }

  #full(path: string): string {
    return [UNKNOWN, ELSEWHERE, "/"].includes(path.charAt(0)) ? path : `${this.#dir}/${path}`;
  }

  #above(start: string, name: string): string | undefined {
    if ((start + name).includes(UNKNOWN)) return undefined;
    const found = this.#fileAbove(posix.join(".", this.#full(start), "."), name);
    return found === undefined ? ELSEWHERE : `/${found}`;
  }
}
