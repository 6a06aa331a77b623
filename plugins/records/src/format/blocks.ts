import type { JsonObject } from "chant-host/plugin";
import { splitMarkdown } from "./front-matter.ts";
import { renderFields } from "./yaml-text.ts";

/** The lines that continue a block: empty ones, and those that start with a blank, `#` or `-`. */
const CONTINUATION = String.raw`(?:(?:[ \t#-][^\n]*)?\n)*`;

/** Matches the whole block of each field in a record's head. */
export function blocksOf(fields: readonly string[]): RegExp {
  const names = fields.map((field) => field.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return new RegExp(String.raw`(?<=\n)(["']?)(?:${names})\1[ \t]*:[^\n]*\n${CONTINUATION}`, "g");
}

/** The blank lines and comments that end a block. They usually introduce the next one. */
function trailerOf(block: string): string {
  const lines = block.split(/(?<=\n)/);
  return lines.slice(lines.findLastIndex((line) => !/^(#|\n)/.test(line)) + 1).join("");
}

function editBlock(head: string, field: string, rendered: string): string {
  const block = blocksOf([field]).exec(head);
  if (!block) return head + rendered;
  const rest = head.slice(block.index + block[0].length);
  return head.slice(0, block.index) + rendered + trailerOf(block[0]) + rest;
}

/** Replaces, adds or, for `undefined`, removes whole fields of a Markdown record. Every other byte stays. */
export function editFields(text: string, fields: JsonObject): string {
  const { head, fence, body } = splitMarkdown(text);
  const edited = Object.entries(fields).reduce(
    (current, [field, value]) => editBlock(current, field, renderFields({ [field]: value })),
    head,
  );
  return edited + fence + body;
}
