import { ChantError } from "chant-host/plugin";
import { parseSync, visitorKeys } from "oxc-parser";
import type { Node, ParseResult } from "oxc-parser";
import type { SourceText } from "./source-text.ts";

/** Raw transfer halves the time of a parse, and takes as long to set up as parsing this many characters. */
const RAW_TRANSFER_AFTER = 40_000;
/** The parser recurses on the native stack, and overflowing that ends the process. */
const MAX_NESTING = 1000;

const PLAIN = { sourceType: "module", preserveParens: false } as const;
const RAW = { ...PLAIN, rawTransfer: true };

let parsedCharacters = 0;
let rawTransferWorks = true;

function syntaxError(source: SourceText, offset: number, message: string): ChantError {
  return new ChantError("source-invalid", message, {
    location: source.locate(offset),
    remedy: "Correct the syntax there.",
  });
}

function refuseDeepNesting(source: SourceText): void {
  if (source.text.length <= 2 * MAX_NESTING) return;
  let depth = 0;
  for (const { 0: token, index } of source.text.matchAll(/"[^"\n]*"|'[^'\n]*'|[([{}\])]/g)) {
    if (token.length > 1) continue;
    depth = "([{".includes(token) ? depth + 1 : Math.max(depth - 1, 0);
    if (depth > MAX_NESTING) throw syntaxError(source, index, `brackets nest over ${MAX_NESTING} deep`);
  }
}

function parse({ file, text }: SourceText): ParseResult {
  parsedCharacters += text.length;
  if (parsedCharacters < RAW_TRANSFER_AFTER || !rawTransferWorks) return parseSync(file, text, PLAIN);
  try {
    return parseSync(file, text, RAW);
  } catch {
    // It reserves gigabytes of address space, which `ulimit -v` denies.
    rawTransferWorks = false;
    return parseSync(file, text, PLAIN);
  }
}

/** Parses a TypeScript or JavaScript module. Fails with `source-invalid`. */
export function parseSource(source: SourceText): ParseResult {
  refuseDeepNesting(source);
  const result = parse(source);
  const error = result.errors.find(({ severity }) => (severity as string) === "Error");
  if (error) throw syntaxError(source, error.labels[0]?.start ?? 0, error.message);
  return result;
}

export function childrenOf(node: Node): Node[] {
  const fields = node as unknown as Record<string, Node | (Node | null)[] | null | undefined>;
  const children = (visitorKeys[node.type] ?? []).flatMap((key) => fields[key]);
  return children.filter((child) => child != null);
}

/** Visits a node and all below it, in source order. Answering false skips a node's children. */
export function walk(root: Node, visit: (node: Node) => boolean | void): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node) === false) continue;
    for (const child of childrenOf(node).reverse()) pending.push(child);
  }
}

/** The expression inside any `as`, `satisfies`, `<T>` and `!`. */
export function unwrap(node: Node): Node {
  switch (node.type) {
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
    case "TSTypeAssertion":
    case "TSInstantiationExpression":
      return unwrap(node.expression);
    default:
      return node;
  }
}

/** What a chain such as `a.b[0]` starts from. */
export function rootOf(node: Node): Node {
  const inner = unwrap(node);
  if (inner.type === "ChainExpression") return rootOf(inner.expression);
  return inner.type === "MemberExpression" ? rootOf(inner.object) : inner;
}

/** Every name that a pattern declares. */
export function namesIn(pattern: Node | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "AssignmentPattern":
      return namesIn(pattern.left);
    case "RestElement":
      return namesIn(pattern.argument);
    case "Property":
      return namesIn(pattern.value);
    case "ObjectPattern":
      return pattern.properties.flatMap(namesIn);
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    default:
      return [];
  }
}
