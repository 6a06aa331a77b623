/** Works out what an expression will give. */
import { entryOf } from "chant-host/lexicon-kit";
import type { TableReader } from "chant-host/lexicon-kit";
import type { JsonObject } from "chant-host/plugin";
import type { Target } from "./dialect.ts";
import { providerOf } from "./tables.ts";
import type { ArmType, Result, ResultsTable } from "./tables.ts";
import { piecesOf } from "./terms.ts";
import type { Term } from "./terms.ts";

type Members = Readonly<Record<string, Result>>;

/** A result with the records that it refers to. */
interface Typed {
  readonly result: Result;
  readonly records?: readonly Members[];
}

const UNKNOWN: Typed = { result: "any" };
const OBJECT: Result = { map: "any" };
const ARRAY: Result = { list: "any" };
const TEXTS: Result = { map: "string" };

const PARAMETERS: Members = {
  array: ARRAY,
  bool: "bool",
  int: "int",
  object: OBJECT,
  secureobject: OBJECT,
};

/** By a function's name in lower case. Any other of Resource Manager's own gives text. */
const FUNCTIONS: readonly (readonly [RegExp, Result])[] = [
  [/^(createobject|toobject|mapvalues|groupby|shallowmerge|providers|parsecidr)$/, OBJECT],
  [/^(array|createarray|items|map|flatten)$/, ARRAY],
  [/^(split|objectkeys|pickzones)$/, { list: "string" }],
  [/^range$/, { list: "int" }],
  [/^(int|length|add|sub|mul|div|mod|min|max|(last)?indexof|copyindex|datetimetoepoch)$/, "int"],
  [/^(bool|true|false|and|or|not|equals|empty|contains|less\w*|greater\w*|(starts|ends)with)$/, "bool"],
  [/^(parameters|json|base64tojson|null|float|reduce|tryget|lambdavariables|references)$/, "any"],
];
/** These give the type of their arguments. */
const KEEPS_TYPE = /^(concat|coalesce|union|intersection|filter|sort|take|skip)$/;
/** The members that are no text, of what describes a deployment's surroundings. */
const SURROUNDINGS: Readonly<Record<string, Members>> = {
  deployer: {},
  deployment: { properties: OBJECT },
  environment: { authentication: OBJECT, suffixes: TEXTS },
  managementgroup: { properties: OBJECT },
  resourcegroup: { properties: TEXTS, tags: TEXTS },
  subscription: {},
  tenant: {},
};

function armTypeOf({ result }: Typed): ArmType | undefined {
  if (typeof result === "string") return result === "any" ? undefined : result;
  return typeof result === "object" && "list" in result ? "array" : "object";
}

/** `key` is undefined if only the deployment knows it. */
function memberOf({ result, records }: Typed, key?: string): Typed {
  if (typeof result === "string") return UNKNOWN;
  if (typeof result === "object") return { result: "list" in result ? result.list : result.map, records };
  if (key === undefined) return UNKNOWN;
  return { result: entryOf(records?.[result] ?? {}, key.toLowerCase()) ?? "string", records };
}

/** The type that the known ones share. */
function common(options: readonly Typed[]): Typed {
  const [first = UNKNOWN, ...others] = options.filter(armTypeOf);
  return others.every((other) => armTypeOf(other) === armTypeOf(first)) ? first : UNKNOWN;
}

/** The type that an id spells out, in a call of `resourceId` or as its first words. */
function typeIn(id: Term): string | undefined {
  if (id.callee?.endsWith("resourceid"))
    return id.parts.find(({ text = "" }) => /^\w+\.\w+\//.test(text))?.text?.replace(/\/$/, "");
  const [, type, rest] = /^(\w+\.\w+\/\w+)\/(.*)/.exec(piecesOf(id)[0]?.text ?? "") ?? [];
  const isChild = [
    rest,
    ...piecesOf(id)
      .slice(1)
      .map(({ text }) => text),
  ]
    .join("")
    .includes("/");
  return isChild ? undefined : type;
}

/** The part of an object or a list in the source that a term reads. */
function writtenMember({ callee, parts: [holder, key] }: Term): Term | undefined {
  if (callee !== undefined || !holder || !key) return undefined;
  const { callee: maker, parts } = writtenMember(holder) ?? holder;
  if (maker === "createarray") return parts[Number(key.source)];
  const at = parts.findIndex(({ source }, index) => index % 2 === 0 && source === key.source);
  return maker === "createobject" && at >= 0 ? parts[at + 1] : undefined;
}

export class ResultTypes {
  readonly #tables: TableReader;
  readonly #parameters: ReadonlyMap<string, JsonObject>;
  readonly #targets: readonly Target[];

  constructor(tables: TableReader, parameters: ReadonlyMap<string, JsonObject>, targets: readonly Target[]) {
    this.#tables = tables;
    this.#parameters = parameters;
    this.#targets = targets;
  }

  /** Undefined if only the deployment can tell. */
  of(term: Term): ArmType | undefined {
    return armTypeOf(this.#typed(term));
  }

  /** The type of the parameter that a term reads, which may be a secure one. */
  declaredOf({ callee, parts }: Term): string | undefined {
    const name = callee === "parameters" ? parts[0]?.text?.toLowerCase() : undefined;
    const [, declared] = [...this.#parameters].find(([id]) => id.toLowerCase() === name) ?? [];
    return declared && String(declared.type);
  }

  #typed(term: Term): Typed {
    const { text, callee, source, parts } = term;
    if (text !== undefined) return { result: "string" };
    const declared = this.declaredOf(term);
    if (declared !== undefined) return { result: entryOf(PARAMETERS, declared) ?? "string" };
    if (callee !== undefined) return this.#call(callee, parts);
    const [holder, key] = parts;
    const written = writtenMember(term);
    if (written) return this.#typed(written);
    if (holder && key) return memberOf(this.#typed(holder), key.text);
    if (/^(true|false)$/.test(source)) return { result: "bool" };
    return /^-?\d+$/.test(source) ? { result: "int" } : UNKNOWN;
  }

  #call(callee: string, parts: readonly Term[]): Typed {
    const [first] = parts;
    const surroundings = entryOf(SURROUNDINGS, callee);
    if (surroundings) return { result: 0, records: [surroundings] };
    if (/^(reference$|list)/.test(callee)) return this.#answer(callee, parts);
    if (callee === "if") return common(parts.slice(1).map((part) => this.#typed(part)));
    if (KEEPS_TYPE.test(callee)) return this.#kept(callee, parts);
    if (first && (callee === "first" || callee === "last")) {
      const whole = this.#typed(first);
      return whole.result === "string" ? whole : memberOf(whole);
    }
    const [, result = "string"] = FUNCTIONS.find(([pattern]) => pattern.test(callee)) ?? [];
    return { result };
  }

  #kept(callee: string, parts: readonly Term[]): Typed {
    const takesSeveral = /^(concat|coalesce|union|intersection)$/.test(callee);
    const options = parts.slice(0, takesSeveral ? undefined : 1).map((part) => this.#typed(part));
    const isText = callee === "concat" && options.some((one) => armTypeOf(one) && armTypeOf(one) !== "array");
    if (isText) return { result: "string" };
    const shared = common(options);
    return callee === "union" && armTypeOf(shared) === "object" ? { result: OBJECT } : shared;
  }

  /** What `reference` or a `list…` function gives for a resource. */
  #answer(callee: string, [subject, , form]: readonly Term[]): Typed {
    const named = this.#targets.filter(({ name }) => name.source === subject?.source);
    const [only, other] = new Set(named.map(({ type }) => type));
    const type = (subject && typeIn(subject)) ?? (other ? undefined : only) ?? "";
    const provider = providerOf(this.#tables, type);
    const table = provider === undefined ? undefined : this.#tables<ResultsTable>(`results/${provider}`);
    const result = entryOf(entryOf(table?.resources ?? {}, type.toLowerCase()) ?? {}, callee);
    const whole = { result: result ?? OBJECT, records: table?.records };
    const isWhole = callee !== "reference" || form?.text?.toLowerCase() === "full";
    const answer = isWhole ? whole : memberOf(whole, "properties");
    return armTypeOf(answer) === "object" ? answer : { result: OBJECT };
  }
}
