export type Json = null | boolean | number | string | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

/** A place in a file. Lines and columns count from 1. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine?: number;
  readonly endColumn?: number;
}

/** A parsed, frozen JSON or JSONC file that can say where each value stands. */
export interface JsonDocument<Value = Json> {
  readonly file: string;
  /** The text, without its byte order mark. */
  readonly text: string;
  readonly value: Value;
  /** Where a JSON Pointer's value stands, or its key. For an absent value, its nearest ancestor. */
  locate(pointer: string, part?: "value" | "key"): Location;
}

/**
 * A change at a JSON Pointer. `set` creates missing parents, and a last token of `-` appends to an array.
 * `remove` takes the comments directly above the value and at the end of its line along, unless told to keep them.
 */
export type JsonEdit =
  | { readonly op: "set"; readonly pointer: string; readonly value: Json }
  | { readonly op: "remove"; readonly pointer: string; readonly keepComments?: boolean };

/** One way in which a value breaks a JSON Schema. */
export interface SchemaProblem {
  readonly pointer: string;
  /** Whether the key or the value is at fault. */
  readonly part: "value" | "key";
  readonly message: string;
  readonly remedy?: string;
}

/** Lists a value's problems, the most telling first. A valid value has none. */
export type Validator = (value: unknown) => readonly SchemaProblem[];

/** Builds a JSON Pointer, escaping each token. */
export function pointerTo(...tokens: readonly (string | number)[]): string {
  return tokens.map((token) => `/${String(token).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** The unescaped tokens of a JSON Pointer. */
export function pointerTokens(pointer: string): string[] {
  const tokens = pointer.split("/").slice(1);
  return pointer.includes("~")
    ? tokens.map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"))
    : tokens;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
