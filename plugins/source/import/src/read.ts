/** Reads JSON or YAML into data, with the comments and the place of each value. */
import type { ValuePath } from "chant-host/contracts/fold";
import { assign } from "chant-host/lexicon-kit";
import { ChantError, isJsonObject } from "chant-host/plugin";
import type { Json } from "chant-host/plugin";
import type { SourceText } from "chant-host/plugin-kit";
import { isAlias, isMap, isScalar, isSeq } from "yaml";
import type { Document, Node, Scalar, YAMLMap } from "yaml";
import { differences } from "../../shared/differences.ts";
import type { Importer } from "../contract.ts";
import { parseLeniently } from "./parse.ts";

/** Aliases can make a small file stand for a huge one. */
const MAX_VALUES = 500_000;
const MAX_DEPTH = 100;
const STANDARD_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq)$/;

type Commented = Pick<Node, "commentBefore" | "comment">;
type Dialect = Pick<Importer, "scalar" | "tagged" | "endsLastLine">;

export interface Reading {
  /** The text that `offsets` are in. */
  readonly source: SourceText;
  readonly documents: Json[];
  /** By `keyOf` a path, in the file's order. */
  readonly comments: Map<string, string[]>;
  readonly offsets: Map<string, number>;
}

export function keyOf(path: ValuePath): string {
  return path.map((key) => `${key}\0`).join("");
}

class Reader implements Reading {
  readonly documents: Json[] = [];
  readonly comments = new Map<string, string[]>();
  readonly offsets = new Map<string, number>();
  #values = 0;
  #document!: Document;

  constructor(
    readonly source: SourceText,
    readonly dialect: Dialect,
  ) {}

  add(document: Document): void {
    const [error] = document.errors;
    if (error) throw this.#invalid(error.pos[0], error.message);
    this.#document = document;
    const path = [this.documents.length];
    this.#note(path, document);
    const value = this.#value(document.contents, path);
    if (value !== null) this.documents.push(value);
  }

  #invalid(offset: number, message: string, remedy = "Correct it there."): ChantError {
    return new ChantError("import-invalid", message, { location: this.source.locate(offset), remedy });
  }

  #note(path: ValuePath, { commentBefore, comment }: Commented): void {
    const lines = [commentBefore, comment].flatMap((text) => text?.split(/\r\n|[\n\r\u2028\u2029]/) ?? []);
    if (lines.length > 0)
      this.comments.set(keyOf(path), [...(this.comments.get(keyOf(path)) ?? []), ...lines]);
  }

  #value(node: Node | null, path: ValuePath, isCopy = false): Json {
    if (!node) return null;
    const offset = node.range?.[0] ?? 0;
    if (++this.#values > MAX_VALUES || path.length > MAX_DEPTH)
      throw this.#invalid(
        offset,
        `this holds over ${MAX_VALUES} values, or ${MAX_DEPTH} levels`,
        "Split it.",
      );
    // The parser gives the comment above a collection's first entry to the collection.
    const first = isMap(node) ? String(node.items[0]?.key) : 0;
    if (!isCopy) this.#note(isScalar(node) ? path : [...path, first], node);
    if (!this.offsets.has(keyOf(path))) this.offsets.set(keyOf(path), offset);
    if (isAlias(node)) {
      const target = node.resolve(this.#document);
      if (!target) throw this.#invalid(offset, `there is no anchor "${node.source}"`);
      return this.#value(target, path, true);
    }

    let value: Json;
    if (isMap(node)) value = this.#object(node, path, isCopy);
    else if (isSeq(node))
      value = node.items.map((item, index) => this.#value(item as Node, [...path, index], isCopy));
    else value = this.#scalar(node, offset);
    if (node.tag === undefined || STANDARD_TAG.test(node.tag)) return value;
    const tagged = this.dialect.tagged?.(node.tag, value);
    if (tagged === undefined) throw this.#invalid(offset, `the tag ${node.tag} means nothing in this format`);
    return tagged;
  }

  /** The parser ends a block with a line break even where the file stops without one. */
  #endsUnbroken({ type, range }: Scalar): boolean {
    const { text } = this.source;
    if (this.dialect.endsLastLine || !type?.startsWith("BLOCK") || range?.[1] !== text.length) return false;
    return text.slice(text.lastIndexOf("\n")).trim() !== "";
  }

  #scalar(node: Scalar, offset: number): Json {
    const { type, tag, source = "", value: usual } = node;
    if (this.#endsUnbroken(node)) return source.replace(/\n$/, "");
    const standard = typeof usual === "object" && usual !== null ? source : (usual as Json);
    const value =
      type === "PLAIN" && tag === undefined && this.dialect.scalar ? this.dialect.scalar(source) : standard;
    if (typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER))
      throw this.#invalid(offset, `${source} would lose digits as a number`, "Put it in quotes.");
    return value;
  }

  #object({ items }: YAMLMap, path: ValuePath, isCopy: boolean): Json {
    const object: Record<string, Json> = {};
    const written = new Set<string>();
    for (const { key, value } of items) {
      const offset = (key as Node | null)?.range?.[0] ?? 0;
      if (!isScalar(key))
        throw this.#invalid(offset, "this key is not text", "If it is a placeholder, put it in quotes.");
      const name = key.source ?? String(key.value);
      if (!isCopy) this.#note([...path, name], key);
      this.offsets.set(keyOf([...path, name]), offset);
      const member = this.#value(value as Node | null, [...path, name], isCopy);
      if (name === "<<" && key.type === "PLAIN") {
        for (const merged of [member].flat()) this.#merge(object, merged, offset);
        continue;
      }
      if (written.has(name) && differences(object[name], member).length > 0)
        throw this.#invalid(
          offset,
          `"${name}" is given twice, with different values`,
          "Keep the one that you mean.",
        );
      written.add(name);
      assign(object, name, member);
    }
    return object;
  }

  #merge(object: Record<string, Json>, merged: Json, offset: number): void {
    if (!isJsonObject(merged)) throw this.#invalid(offset, "only an object can be merged");
    for (const [key, value] of Object.entries(merged))
      if (!Object.hasOwn(object, key)) assign(object, key, value ?? null);
  }
}

/** Gives a function that reads the file as one format or another does. */
export function parseFile(file: SourceText): (dialect: Dialect) => Reading {
  const { source, documents } = parseLeniently(file);
  return (dialect) => {
    const reader = new Reader(source, dialect);
    for (const document of documents) reader.add(document);
    return reader;
  };
}
