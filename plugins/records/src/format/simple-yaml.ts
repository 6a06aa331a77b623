import type { Json, JsonObject } from "chant-host/plugin";

// Nearly every record has one key or item a line, with scalars that end on it. That reads several times faster than
// YAML at large. Each pattern here admits only text that means the same in YAML.
const KEYWORD = "(?:true|True|TRUE|false|False|FALSE|null|Null|NULL)";
const KEY = String.raw`(?!(?:${KEYWORD}|__proto__):)[A-Za-z_][\w-]*`;
const UNPRINTABLE = String.raw`\x00-\x1f\x7f-\x9f\ufffe\uffff`;
const QUOTED_RUN = String.raw`[^"\\\x00-\x1f]*`;
const DOUBLE_QUOTED = String.raw`"${QUOTED_RUN}(?:\\(?:["\\bfnrt]|u[0-9a-f]{4})${QUOTED_RUN})*"`;
const SINGLE_QUOTED = String.raw`'[^'${UNPRINTABLE}]*'`;
const NUMBER_LIKE = String.raw`0[xob]|[\d._]+(?:[eE][-+]?\d+)?[ \n]`;
const PLAIN_RUN = String.raw`[^:#${UNPRINTABLE}]*`;
const PLAIN = String.raw`(?!${KEYWORD}[ \n]|${NUMBER_LIKE})[A-Za-z\d\xc0-\ufefe]${PLAIN_RUN}(?:(?::(?![ \n])|(?<! )#)${PLAIN_RUN})*(?<! )`;
const JSON_SCALAR = String.raw`${DOUBLE_QUOTED}|null|true|false|\[\]|\{\}|0|-?[1-9]\d{0,14}`;
const SCALAR = `(?:(${JSON_SCALAR})|(${SINGLE_QUOTED})|(${PLAIN}))`;
const COMMENT = `#[^${UNPRINTABLE}]*`;
const LINE_END = String.raw`(?: +${COMMENT})?\n(?:(?: *${COMMENT})?\n)*`;
/** Anything deeper is left to the full parser, which has a limit. */
const MAX_INDENT = 32;
const LINE = new RegExp(
  `( {0,${MAX_INDENT}})(- )?(?:(${KEY}):(?: (?!\n)|(?=\n)))?${SCALAR}?${LINE_END}`,
  "y",
);

const CONTINUES_FIELD = /[\s#-]/;
const OTHER_FIELD = new RegExp(String.raw`(${KEY}):(?: [^\n]*)?\n(?:(?:(?:[ #]|- )[^\n]*|-)?\n)*`, "y");

type Field = readonly [key: string, value: Json];

/** Null if the lines don't parse. */
type FieldParser = (lines: string) => JsonObject | null;

const DASH = "- ".length;

/** Undefined if the line has no scalar. */
function scalarOn(line: RegExpExecArray): Json | undefined {
  const json = line[4];
  if (json === undefined) return line[6] ?? line[5]?.slice(1, -1);
  return json.startsWith('"') && !json.includes("\\") ? json.slice(1, -1) : (JSON.parse(json) as Json);
}

/** Stands on one line. */
class Reader {
  readonly #text: string;
  #start = 0;
  #end: number;
  /** -1 once there is no line to read. */
  #indent = -1;
  #isItem = false;
  #key: string | undefined;
  #scalar: Json | undefined;

  constructor(text: string, offset: number) {
    this.#text = text;
    this.#end = offset;
    this.#advance();
  }

  /** Null unless every field was read, and none twice. */
  document(parseField: FieldParser): JsonObject | null {
    const fields: Record<string, Json> = {};
    do {
      const start = this.#start;
      const field = this.#simpleField() ?? this.#otherField(start, parseField);
      if (!field || Object.hasOwn(fields, field[0])) return null;
      fields[field[0]] = field[1];
    } while (this.#start < this.#text.length);
    return fields;
  }

  #simpleField(): Field | null {
    const key = this.#key;
    if (this.#indent !== 0 || this.#isItem || key === undefined) return null;
    const value = this.#value(0);
    return value === undefined || CONTINUES_FIELD.test(this.#text.charAt(this.#start)) ? null : [key, value];
  }

  /** Gives the lines of one field to the full parser, where they mean by themselves what they do in place. */
  #otherField(start: number, parseField: FieldParser): Field | null {
    OTHER_FIELD.lastIndex = start;
    const [lines, key] = OTHER_FIELD.exec(this.#text) ?? [];
    if (lines === undefined || key === undefined) return null;
    this.#end = start + lines.length;
    this.#advance();
    const value = parseField(lines)?.[key];
    return value === undefined ? null : [key, value];
  }

  #advance(): void {
    this.#start = LINE.lastIndex = this.#end;
    const line = LINE.exec(this.#text);
    this.#indent = line?.[1]?.length ?? -1;
    if (!line) return;
    this.#end = LINE.lastIndex;
    this.#isItem = line[2] !== undefined;
    this.#key = line[3];
    this.#scalar = scalarOn(line);
  }

  /** The value that starts on this line. Undefined if a key has neither a scalar nor a block. */
  #value(indent: number): Json | undefined {
    const scalar = this.#scalar;
    this.#advance();
    if (scalar !== undefined) return scalar;
    // A key's list may stand at the key's own indent.
    if (this.#indent < indent || (this.#indent === indent && !this.#isItem)) return undefined;
    return (this.#isItem ? this.#list(this.#indent) : this.#mapping(this.#indent)) ?? undefined;
  }

  #mapping(indent: number): JsonObject | null {
    const fields: Record<string, Json> = {};
    do {
      const key = this.#key;
      if (this.#indent !== indent || this.#isItem || key === undefined || Object.hasOwn(fields, key))
        return null;
      const value = this.#value(indent);
      if (value === undefined) return null;
      fields[key] = value;
    } while (this.#indent === indent);
    return fields;
  }

  #list(indent: number): Json[] | null {
    const items: Json[] = [];
    while (this.#indent === indent && this.#isItem) {
      // Past its dash, the line is the first of a block further in.
      this.#isItem = false;
      this.#indent += DASH;
      if (this.#key === undefined && this.#scalar === undefined) return null;
      const item = this.#key === undefined ? this.#value(indent) : (this.#mapping(this.#indent) ?? undefined);
      if (item === undefined) return null;
      items.push(item);
    }
    return items;
  }
}

/** The fields from an offset to the end of a text, or null if only a parse of the whole can tell what they are. */
export function readSimpleYaml(text: string, offset: number, parseField: FieldParser): JsonObject | null {
  return new Reader(text, offset).document(parseField);
}
