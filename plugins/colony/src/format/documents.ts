import { isUtf8 } from "node:buffer";
import { lossyNumberIn } from "@chant-host/lib/json-text";
import { SourceText } from "@chant-host/lib/source-text";
import { ChantError } from "chant-host/plugin";
import type { JsonDocument, JsonService } from "chant-host/plugin";
import { lineOf } from "./faults.ts";

export const NOT_UTF8 = "this is not UTF-8 text; it may be UTF-16 or a Windows code page";

/** Bytes that are in memory already: a template's file, or a request. */
export interface Source {
  /** As faults show it. */
  readonly file: string;
  readonly content: Buffer;
}

/** A long numeric id that lost digits might pass for someone else's, so it fails with the given code. */
export function exact<Value>(document: JsonDocument<Value>, code: string): JsonDocument<Value> {
  const lossy = lossyNumberIn(document.text);
  if (!lossy) return document;
  throw new ChantError(code, lossy.message, {
    location: new SourceText(document.file, document.text).locate(lossy.offset),
    remedy: "Put the number in double quotes.",
  });
}

export function parseSource(json: JsonService, { file, content }: Source, code: string): JsonDocument {
  if (isUtf8(content)) return exact(json.parse(file, content.toString(), { code }), code);
  throw new ChantError(code, NOT_UTF8, {
    location: lineOf(file),
    remedy: "Save it again with the encoding UTF-8.",
  });
}
