import { isDeepStrictEqual } from "node:util";
import { readComposites } from "../../plugins/kit/src/lexicon/composite-sources.ts";
import type { CompositeEntry } from "../../plugins/kit/src/lexicon/composites.ts";
import { ROOT } from "../bundle/project.ts";
import type { BuiltInSource } from "../bundle/project.ts";
import { PROP_SETS } from "./prop-sets.ts";

const INTRODUCTION = `# Composites

A composite makes several resources, its members, from a few props. [Lexicons](lexicons.md#composites) says how to use one.
Each name here links to its source, which lists its members, and your editor completes them. \`npm run docs\` writes this page.

- A prop in bold is required, and \`=\` gives a default. "And more" means further props, which the composite's types list.
- A name in italics stands for a set of props, which is listed under the lexicon's heading.
- A variant, such as "A \`NodePipeline\` with Bun", takes the props of the composite that it names.`;

interface PropSet {
  readonly name: string;
  readonly labels: readonly string[];
}

/** A note that opens with a one-word default, such as "80 by default. It is also…". */
const LEADING_DEFAULT = /^(`[^`]+`|\S+) by default(?:\. (.+))?$/;
/** A note that closes with a one-word default, such as "Daily at 03:00. True by default". */
const TRAILING_DEFAULT = /^(.+)\. (`[^`]+`|\S+) by default$/;
/** These have a capital only because they start the note. */
const PLAIN_WORD = /^(True|False|On|Both|Hourly|None)$/;
const ALIAS = /^Another name for `(\w+)`\.$/;

function withNote(name: string, note: string): string {
  const defaultFirst = note.replace(TRAILING_DEFAULT, "$2 by default. $1");
  const [, value, rest = ""] = LEADING_DEFAULT.exec(defaultFirst) ?? [];
  if (value === undefined) return note === "" ? name : `${name} (${note})`;
  const label = `${name} = ${PLAIN_WORD.test(value) ? value.toLowerCase() : value}`;
  return rest === "" ? label : `${label} (${rest})`;
}

/** How the page writes each prop of a composite, by the prop's name. */
function labelsOf({ props = {} }: CompositeEntry): Map<string, string> {
  return new Map(
    Object.entries(props).map(([key, { required, doc }]) => {
      const name = required ? `**\`${key}\`**` : `\`${key}\``;
      return [key, withNote(name, doc.replace(/\.$/, ""))];
    }),
  );
}

/** Each set is worded as in most of the composites that have all of its props. */
function propSetsOf(lexicon: string, entries: readonly CompositeEntry[]): PropSet[] {
  return Object.entries(PROP_SETS[lexicon] ?? {}).map(([name, keys]) => {
    const wordings = entries
      .map(labelsOf)
      .map((labels) => keys.flatMap((key) => labels.get(key) ?? []))
      .filter((labels) => labels.length === keys.length);
    const usesOf = (labels: readonly string[]): number =>
      wordings.filter((other) => isDeepStrictEqual(other, labels)).length;
    const [labels] = wordings.toSorted((a, b) => usesOf(b) - usesOf(a));
    if (!labels) throw new Error(`No ${lexicon} composite has all the props of the set "${name}".`);
    return { name, labels };
  });
}

/** A set stands in only for props that are worded exactly as its own, so no default or note is lost. */
function propList(entry: CompositeEntry, sets: readonly PropSet[]): string {
  let own = [...labelsOf(entry).values()];
  const used: string[] = [];
  for (const { name, labels } of sets) {
    if (!labels.every((label) => own.includes(label))) continue;
    own = own.filter((label) => !labels.includes(label));
    used.push(`_${name}_`);
  }
  return [...used, ...own, ...(entry.isOpen ? ["and more"] : [])].join(", ") || "none";
}

function leadOf(name: string, directory: string, table: Readonly<Record<string, CompositeEntry>>): string {
  const { file, doc } = table[name] as CompositeEntry;
  const aliases = Object.entries(table)
    .filter(([, entry]) => ALIAS.exec(entry.doc)?.[1] === name)
    .map(([alias]) => `, or \`${alias}\``);
  return `**[${name}](../${directory}/assets/composites/${file})**${aliases.join("")}. ${doc}`;
}

function lexiconBlocks({ directory, manifest }: BuiltInSource): string[] {
  const { table } = readComposites(`${ROOT}/${directory}`);
  if (Object.keys(table).length === 0) return [];

  const lexicon = manifest.id.replace("lexicon-", "");
  const sets = propSetsOf(lexicon, Object.values(table));
  const blocks = [`## ${lexicon}`];
  if (sets.length > 0) {
    blocks.push(sets.map(({ name, labels }) => `- _${name}_: ${labels.join(", ")}`).join("\n"));
  }

  const firstWith = new Map<string, string>();
  for (const [name, entry] of Object.entries(table)) {
    if (ALIAS.test(entry.doc)) continue;
    const lead = leadOf(name, directory, table);
    const text = entry.props ? `Props: ${propList(entry, sets)}` : "";
    const twin = firstWith.get(text);
    if (text === "") {
      blocks.push(lead);
    } else if (twin) {
      const namesTwin = entry.doc.includes(`\`${twin}\``);
      blocks.push(namesTwin ? lead : `${lead} It takes the props of \`${twin}\`.`);
    } else {
      firstWith.set(text, name);
      blocks.push(lead, text);
    }
  }
  return blocks;
}

export function compositesPage(builtIns: readonly BuiltInSource[]): string {
  return `${[INTRODUCTION, ...builtIns.flatMap(lexiconBlocks)].join("\n\n")}\n`;
}
