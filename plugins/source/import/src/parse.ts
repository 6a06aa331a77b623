/**
 * YAML wants each line of a quoted text or a `{ }` indented past its parent. The readers of CloudFormation and
 * Kubernetes don't, and real files rely on that.
 */
import { SourceText } from "chant-host/plugin-kit";
import { parseAllDocuments } from "yaml";
import type { Document } from "yaml";

export interface Parsed {
  /** The text that the documents' offsets are in. Its lines have the file's numbers. */
  readonly source: SourceText;
  readonly documents: readonly Document[];
}

/** Each line that is moved costs a parse of the whole file. */
const MAX_BYTES_PARSED = 16 * 1024 * 1024;
const MAX_LINES_MOVED = 500;
const CUT_SHORT = /^(Missing closing .quote|Flow \w+ in block collection must be sufficiently indented)/;

function parse(text: string): Document[] {
  return parseAllDocuments(text, {
    schema: "core",
    prettyErrors: false,
    logLevel: "silent",
    uniqueKeys: false,
  });
}

/** Moves the line at which the parser gave up to the right, where that means nothing. */
function withLineIndented(text: string, offset: number): string | null {
  const before = text.slice(0, offset).trimEnd();
  const lineStart = text.indexOf("\n", before.length) + 1;
  const [blank = "", marker] = /^(?:[ \t\r]*\n)*(?=(---|\.\.\.|$)?)/.exec(text.slice(lineStart)) ?? [];
  const start = lineStart + blank.length;
  if (lineStart === 0 || marker || start === text.length) return null;
  const depth = before.slice(before.lastIndexOf("\n") + 1).search(/[^ -]|$/) + 1;
  return text.slice(0, start) + " ".repeat(depth) + text.slice(start);
}

/** A file that can't be read this way either keeps its own errors. */
export function parseLeniently(source: SourceText): Parsed {
  const original = parse(source.text);
  const tries = Math.min(MAX_LINES_MOVED, MAX_BYTES_PARSED / source.text.length);
  let { text } = source;
  let documents = original;
  for (let moved = 0; moved < tries; moved += 1) {
    const [error] = documents.flatMap(({ errors }) => errors);
    if (!error) return { source: new SourceText(source.locate(0).file, text), documents };
    const indented = CUT_SHORT.test(error.message) ? withLineIndented(text, error.pos[0]) : null;
    if (indented === null) break;
    text = indented;
    documents = parse(text);
  }
  return { source, documents: original };
}
