import { ChantError, pointerTokens } from "chant-host/plugin";
import type { Json, JsonEdit } from "chant-host/plugin";
import { Outline } from "./outline.ts";
import type { Span } from "./outline.ts";
import { detectLayout, label, render, renderInline } from "./render.ts";

// jsonc-parser's own `modify` reformats the neighbouring lines and drops comments beside a removed value.

function splice(text: string, start: number, end: number, replacement = ""): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
}

function spansLines(text: string, span: Span): boolean {
  return text.slice(span.start, span.end).includes("\n");
}

function replace({ text }: Outline, span: Span, parent: Span | undefined, value: Json): string {
  const inline = parent !== undefined && !spansLines(text, parent);
  const column = span.start - lineStart(text, span.start);
  const rendered = inline
    ? renderInline(value)
    : render(value, detectLayout(text), indentAt(text, span.start), column);
  return splice(text, span.start, span.end, rendered);
}

function append(outline: Outline, trail: readonly Span[], key: string | null, value: Json): string {
  const { text } = outline;
  const container = trail.at(-1) ?? outline.root;
  const holder = trail.at(-2);
  const last = [...outline.childrenOf(container).values()].at(-1);
  const closer = container.end - 1;
  // After any comment that follows the last child.
  const at = text.slice(0, closer).trimEnd().length;
  const trailingComma = last?.comma == null ? "" : ",";
  const opensUp = !last && (!holder || (spansLines(text, holder) && typeof value === "object"));

  let edited: string;
  if (spansLines(text, container) || opensUp) {
    const layout = detectLayout(text);
    const outer = indentAt(text, container.start);
    const indent = last ? indentAt(text, last.keyStart) : outer + layout.indentUnit;
    const item = label(key) + render(value, layout, indent, indent.length + label(key).length);
    const tail = spansLines(text, container) ? text.slice(at, closer) : layout.eol + outer;
    edited = splice(text, at, closer, layout.eol + indent + item + trailingComma + tail);
  } else {
    const item = label(key) + renderInline(value) + trailingComma;
    const padding = key === null ? "" : " ";
    edited = last ? splice(text, at, at, ` ${item}`) : splice(text, at, closer, padding + item + padding);
  }
  return last && last.comma === null ? splice(edited, last.end, last.end, ",") : edited;
}

/** Cuts a range with the spaces that only it needed, and its line if nothing else is on it. */
function cut(text: string, start: number, end: number): string {
  const before = text.slice(lineStart(text, start), start);
  const after = /^[ \t]*(\r?\n)?/.exec(text.slice(end)) ?? [""];
  const endsLine = after[1] !== undefined;
  if (endsLine && before.trim() === "") return splice(text, start - before.length, end + after[0].length);
  const closes = /^[\]}]/.test(text.slice(end + after[0].length));
  if (endsLine || closes) return splice(text, start - (before.length - before.trimEnd().length), end);
  return splice(text, start, end + after[0].length);
}

function remove(outline: Outline, span: Span, parent: Span): string {
  const siblings = [...outline.childrenOf(parent).values()];
  if (span.comma !== null) {
    return cut(splice(outline.text, span.comma, span.comma + 1), span.keyStart, span.end);
  }
  const text = cut(outline.text, span.keyStart, span.end);
  const commaBefore = siblings.at(-2)?.comma;
  if (commaBefore != null) return splice(text, commaBefore, commaBefore + 1);

  const closer = parent.end - 1 - (outline.text.length - text.length);
  const isEmpty = text.slice(parent.start + 1, closer).trim() === "";
  return isEmpty ? splice(text, parent.start + 1, closer) : text;
}

function nest(tokens: readonly string[], value: Json): Json {
  return tokens.reduceRight<Json>((inner, token) => (token === "-" ? [inner] : { [token]: inner }), value);
}

function applyEdit(text: string, edit: JsonEdit): string {
  const outline = new Outline(text);
  const trail = outline.trail(edit.pointer);
  const [missing, ...deeper] = pointerTokens(edit.pointer).slice(trail.length - 1);
  const reached = trail.at(-1) ?? outline.root;
  const parent = trail.at(-2);

  if (edit.op === "remove") return missing === undefined && parent ? remove(outline, reached, parent) : text;
  if (missing === undefined) return replace(outline, reached, parent, edit.value);

  const isArray = text[reached.start] === "[";
  if (!outline.isContainer(reached) || (isArray && missing !== "-")) {
    throw new ChantError("write-input-invalid", `there is nowhere to put a value at ${edit.pointer}`, {
      remedy: 'Point into an object, or end the pointer with "-" to append to a list.',
    });
  }
  return append(outline, trail, isArray ? null : missing, nest(deeper, edit.value));
}

export function editJson(text: string, edits: readonly JsonEdit[]): string {
  return edits.reduce(applyEdit, text);
}
