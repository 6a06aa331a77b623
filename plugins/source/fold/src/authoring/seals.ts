/**
 * To JavaScript a deploy-time value is a truthy object, equal to nothing. Fold and the files that run both pass
 * their operands through these, which throw where that would give a wrong answer.
 */
import { nodeOf } from "../../contract.ts";
import { dollarFault, expressionsIn, isDeferred, isSurelyTruthy, known, misuse } from "./deploy-time.ts";

type Native = (...args: unknown[]) => unknown;

/** The operands may be anything, and the engine coerces them. */
const OPERATIONS: Readonly<Record<string, (left: number, right: number) => unknown>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "===": (left, right) => left === right,
  "!==": (left, right) => left !== right,
  /* eslint-disable eqeqeq -- they are the operators of a source that runs */
  "==": (left, right) => left == right,
  "!=": (left, right) => left != right,
  /* eslint-enable eqeqeq */
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};

export function tested(value: unknown): unknown {
  if (isDeferred(value) && !isSurelyTruthy(value)) throw misuse(value, "test");
  return known(value);
}

/** For a key, a `switch`, a number, or anything else that depends on what the value holds. */
export function read(value: unknown): unknown {
  if (isDeferred(value)) throw misuse(value, "read");
  return known(value);
}

/** For what stands before `.length` or an index. A symbolic object answers for its own members. */
export function measured(value: unknown): unknown {
  return typeof value === "string" ? read(value) : known(value);
}

export function spread(value: unknown): unknown {
  const plain = known(value);
  const kind = nodeOf(plain)?.kind;
  const isData = kind === undefined || kind === "property" || kind === "composite";
  if (!isData || isDeferred(plain)) throw misuse(plain, "spread");
  return plain;
}

export function endsInLoneDollar(text: string): boolean {
  return text.endsWith("$") && /(?<!\$)(\$\$)*\$$/.test(text);
}

/** For what is joined to text that ends in a lone dollar sign. */
export function afterDollar(value: unknown): unknown {
  const fault = dollarFault(value);
  if (fault) throw fault;
  return value;
}

function requireComparable(left: unknown, right: unknown): void {
  if (left == null || right == null || left === right) return;
  if (isDeferred(left) && !(right === "" && isSurelyTruthy(left))) throw misuse(left, "compare");
  if (isDeferred(right) && !(left === "" && isSurelyTruthy(right))) throw misuse(right, "compare");
}

export function operate(operator: string, given: unknown, other: unknown): unknown {
  const operands = [known(given), known(other)];
  const [left, right] = operands;
  const joinsText = operator === "+" && operands.some((operand) => typeof operand === "string");
  if (operator === "+" && typeof left === "string" && endsInLoneDollar(left)) afterDollar(right);
  if (operator.includes("==") || operator === "!=") requireComparable(left, right);
  else if (!joinsText) {
    const deferred = operands.find(isDeferred);
    if (deferred !== undefined) throw misuse(deferred, /[<>]/.test(operator) ? "compare" : "read");
  }
  return OPERATIONS[operator]?.(left as number, right as number);
}

/** Looking through a large set or map on each lookup would make a loop quadratic. */
const MAX_KEYS_SCANNED = 1000;

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

const SEARCHES = words("includes indexOf lastIndexOf has get delete");
const PREDICATES = words("filter find findIndex findLast findLastIndex some every");
const SORTS = words("sort toSorted");
const REPLACEMENTS = words("replace replaceAll");
/** These only lay out a text of several lines, as an indented script needs. */
const LAYOUT = words("trim trimStart trimEnd split replace replaceAll");
/** These depend on what their text or their arguments hold. */
const READERS =
  words(`at charAt charCodeAt codePointAt endsWith flat includes indexOf lastIndexOf localeCompare match
  matchAll normalize padEnd padStart repeat search slice startsWith substr substring toExponential toFixed
  toLocaleLowerCase toLocaleUpperCase toLowerCase toPrecision toUpperCase test exec`);

/** The engine's methods that `callMethod` has to see. */
export const SEALED_METHODS: ReadonlySet<string> = new Set([
  ...SEARCHES,
  ...PREDICATES,
  ...SORTS,
  ...LAYOUT,
  ...READERS,
]);

/** What a search for a line's indentation looks like, such as `/^\s+/` or `/^[ \t]{2}/`. */
const INDENTATION = /^\^\(?(?: |\\[st]|\[(?: |\\t)+\])(?:[*+]|\{[\d,]+\})?\)?$/;
const LINE_BREAK = /\n|\\n/;
/** The lines that were split from a script and hold an expression. The space around one is layout too. */
const scriptLines = new Set<unknown>();

/** Whether a call takes only what the author wrote before or after the expressions of a text. */
function isOnMargin(text: string, name: string, [first, second]: readonly unknown[]): boolean {
  if (name === "slice" || name === "substring") {
    const margin = Math.min(...expressionsIn(text).map((expression) => text.indexOf(expression)));
    return second === undefined && typeof first === "number" && first >= 0 && first <= margin;
  }
  if (!scriptLines.has(text)) return false;
  if (name.startsWith("trim")) return true;
  return (
    first instanceof RegExp &&
    (INDENTATION.test(first.source) || (name === "search" && first.source === "\\S"))
  );
}

function callOnText(text: string, name: string, args: readonly unknown[]): unknown {
  const call = (): unknown => Reflect.apply(Reflect.get(Object(text) as object, name) as Native, text, args);
  if (!SEALED_METHODS.has(name)) return call();
  (REPLACEMENTS.has(name) ? args.slice(0, 1) : args).forEach(read);
  const expressions = expressionsIn(text);
  if (expressions.length === 0 || name === "repeat" || isOnMargin(text, name, args)) return call();
  const result = LAYOUT.has(name) && text.includes("\n") ? [call()] : [];
  const survives = (expression: string): boolean =>
    result.flat().some((part) => String(part).includes(expression));
  if (!expressions.every(survives)) throw misuse(text, "read");
  if (name === "split" && LINE_BREAK.test(String(args[0])))
    for (const line of result.flat()) if (isDeferred(line)) scriptLines.add(line);
  return result[0];
}

/** `filter(Boolean)` and its like only drop what is absent, so an item may vouch for itself. */
function sealedPredicate(predicate: Native, name: string): Native {
  return function (this: unknown, item, ...rest) {
    const answer = predicate === Boolean ? item : predicate.call(this, item, ...rest);
    return name === "filter" && answer === item ? answer : tested(answer);
  };
}

function argumentsFor(receiver: unknown, name: string, args: unknown[]): unknown[] {
  const [first, ...rest] = args;
  const isCollection = Array.isArray(receiver) || receiver instanceof Set || receiver instanceof Map;
  if (!isCollection) return READERS.has(name) ? args.map(read) : args;
  if (PREDICATES.has(name) && typeof first === "function")
    return [sealedPredicate(first as Native, name), ...rest];

  const items = (): unknown[] => [...(receiver instanceof Map ? receiver.keys() : receiver)];
  if (SORTS.has(name) && first === undefined && items().length > 1) items().forEach(read);
  if (!SEARCHES.has(name)) return READERS.has(name) ? args.map(read) : args;
  if (Array.isArray(receiver) ? name === "includes" && receiver.includes(first) : receiver.has(first))
    return args;
  const isScanned = Array.isArray(receiver) || receiver.size <= MAX_KEYS_SCANNED;
  if (isScanned) for (const item of items()) requireComparable(item, first);
  else read(first);
  return [first, ...rest.map(read)];
}

/** Calls a method of a string, a number, a collection or a regular expression. */
export function callMethod(receiver: unknown, name: string, given: readonly unknown[]): unknown {
  const looksInside = SEALED_METHODS.has(name);
  const args = looksInside ? given.map(known) : [...given];
  if (typeof receiver === "string") return callOnText(receiver, name, args);
  const isSearch = SEARCHES.has(name) && Array.isArray(receiver);
  const target = isSearch ? receiver.map(known) : receiver;
  const method = Reflect.get(Object(target) as object, name) as Native;
  return Reflect.apply(method, target, looksInside ? argumentsFor(target, name, args) : args);
}
