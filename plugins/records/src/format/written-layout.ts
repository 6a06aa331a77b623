import type { Json, JsonObject } from "chant-host/plugin";

// Nearly every record is in the layout that `renderFields` writes, which reads several times faster than YAML
// at large. Each pattern here admits only text that means the same in YAML.
const KEY = String.raw`(?!(?:true|True|TRUE|false|False|FALSE|null|Null|NULL|__proto__):)[A-Za-z_][\w-]*`;
const PLAIN_RUN = String.raw`[^"\\\x00-\x1f]*`;
const STRING = String.raw`"${PLAIN_RUN}(?:\\(?:["\\bfnrt]|u[0-9a-f]{4})${PLAIN_RUN})*"`;
const SCALAR = String.raw`${STRING}|null|true|false|\[\]|\{\}|0|-?[1-9]\d{0,14}`;
const LINE = new RegExp(String.raw`( *)(- )?(?:(${KEY}):(?: (${SCALAR}))?|(${SCALAR}))\n`, "y");

const STEP = 2;

function valueOf(scalar: string): Json {
  return scalar.startsWith('"') && !scalar.includes("\\")
    ? scalar.slice(1, -1)
    : (JSON.parse(scalar) as Json);
}

/** Stands on one line. It stops at the first that is in another layout. */
class Reader {
  readonly #text: string;
  #start = 0;
  #end: number;
  /** -1 once there is no line to read. */
  #indent = -1;
  #isItem = false;
  #key: string | undefined;
  #scalar: string | undefined;

  constructor(text: string, offset: number) {
    this.#text = text;
    this.#end = offset;
    this.#advance();
  }

  /** Null unless every line was read. */
  document(): JsonObject | null {
    const fields = this.#mapping(0);
    return this.#start === this.#text.length ? fields : null;
  }

  #advance(): void {
    this.#start = LINE.lastIndex = this.#end;
    const line = LINE.exec(this.#text);
    this.#indent = line?.[1]?.length ?? -1;
    if (!line) return;
    this.#end = LINE.lastIndex;
    this.#isItem = line[2] !== undefined;
    this.#key = line[3];
    this.#scalar = line[4] ?? line[5];
  }

  /** The value that starts on this line. Undefined if a key has neither a scalar nor a block. */
  #value(indent: number): Json | undefined {
    const scalar = this.#scalar;
    this.#advance();
    if (scalar !== undefined) return valueOf(scalar);
    if (this.#indent !== indent + STEP) return undefined;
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
      // Past its dash, the line is the first of a block one step further in.
      this.#isItem = false;
      this.#indent += STEP;
      const item = this.#key === undefined ? this.#value(indent) : (this.#mapping(this.#indent) ?? undefined);
      if (item === undefined) return null;
      items.push(item);
    }
    return items;
  }
}

/** The fields from an offset to the end of a text, or null if any line is in another layout. */
export function readWrittenLayout(text: string, offset: number): JsonObject | null {
  return new Reader(text, offset).document();
}
