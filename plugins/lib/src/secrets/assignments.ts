import { CREDENTIAL_ENDING } from "./values.ts";
import type { Assignment } from "./values.ts";

export interface PlacedAssignment extends Assignment {
  /** Where the value starts in the text. */
  readonly offset: number;
}

const LONGEST_NAME = 80;
const QUOTE = "[\"'`]";
const QUOTED_VALUE = String.raw`(?<literal>(?<quote>${QUOTE})(?<value>(?:(?!\k<quote>)[^\n]){1,4096})\k<quote>)`;

/** `name: "v"`, `name = "v"`, `name: string = "v"`, `x["name"] = "v"` and `set("name", "v")`. */
const QUOTED = new RegExp(
  String.raw`(?<ending>${CREDENTIAL_ENDING})(?:(?<comma>${QUOTE},)|${QUOTE}?\]?[ \t]*(?::[ \t]*&?\w+[ \t]*=|:=|=>?|:))\s{0,80}${QUOTED_VALUE}`,
  "dgi",
);

/** A whole line of `NAME=v` or `name: v`, which may be a list item or commented out. */
const BARE = new RegExp(
  String.raw`^[ \t#-]{0,80}(?:(?:export|ENV|ARG) +)?(?<name>[\w./:-]{0,80}${CREDENTIAL_ENDING})[ \t]*[=:][ \t]*(?<value>[^\s"'#]+)(?:[ \t]+#.*|[ \t]*)$`,
  "dgim",
);

const LISTED_NAME = String.raw`\b(?:key|name)["']?:[ \t]*["']?(?<name>[\w.-]{1,80})["']?`;
const LISTED_VALUE = String.raw`\bvalue["']?:[ \t]*(?<literal>(?<quote>["']?)(?<value>[^\s"',}:]{1,4096})(?![^\s"',}])\k<quote>)`;
const BETWEEN = String.raw`,?\s{0,80}["']?(?:description["']?:[ \t]*["'][^\n"']{0,400}["'],?\s{0,80}["']?)?`;

/** `{ key: "NAME", value: "v" }`, in either order, and the same in YAML. */
const LISTED = [LISTED_NAME + BETWEEN + LISTED_VALUE, LISTED_VALUE + BETWEEN + LISTED_NAME].map(
  (source) => new RegExp(source, "dg"),
);

function offsetOf({ indices, index }: RegExpExecArray): number {
  return (indices?.groups?.literal ?? indices?.groups?.value)?.[0] ?? index;
}

function* quotedAssignments(text: string): Generator<PlacedAssignment> {
  for (const match of text.matchAll(QUOTED)) {
    const { ending = "", comma, quote, value = "" } = match.groups ?? {};
    // Searching for the ending and then looking back is far faster than trying a name at every word.
    const before = text.slice(Math.max(match.index - LONGEST_NAME, 0), match.index);
    const stem = /(?:[\w-]|::)*$/.exec(before)?.[0] ?? "";
    const lead = before.slice(0, before.length - stem.length);
    if (comma && !/[([]\s*["'`]$/.test(lead)) continue;
    const isBranch = /\?\s*[\w.]*["'`]?$/.test(lead);
    // Backticks also mark code in a comment's prose.
    const loose = Boolean(comma) || isBranch || quote === "`";
    yield { name: stem + ending, value, loose, offset: offsetOf(match) };
  }
}

/** The literals that a text gives to names. In a program, only a quoted value is a literal. */
export function* assignmentsIn(text: string, isProgram: boolean): Generator<PlacedAssignment> {
  yield* quotedAssignments(text);
  for (const pattern of isProgram ? LISTED : [...LISTED, BARE]) {
    for (const match of text.matchAll(pattern)) {
      const { name = "", quote, value = "" } = match.groups ?? {};
      if (quote || !isProgram) yield { name, value, listed: pattern !== BARE, offset: offsetOf(match) };
    }
  }
}
