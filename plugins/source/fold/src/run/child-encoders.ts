/** An expression that was percent-encoded is never filled in, and what it stands for would not be encoded. */
import { syncBuiltinESMExports } from "node:module";
import querystring from "node:querystring";
import url from "node:url";
import type { Entity } from "../../contract.ts";
import { nodeOf } from "../../contract.ts";
import { expressionsIn } from "../authoring/deploy-time.ts";
import { SourceFault } from "../authoring/fault.ts";
import { mentioned, objectsWithin } from "../authoring/reach.ts";
import type { Parts } from "../authoring/reach.ts";
import { read } from "../authoring/seals.ts";

type Native = (...args: unknown[]) => unknown;

const dataParts: Parts = (value) => (nodeOf(value) ? [] : mentioned(value));

function sealed(native: Native, inputsOf: (receiver: unknown, args: unknown[]) => unknown[]): Native {
  return new Proxy(native, {
    apply(target, receiver, args: unknown[]) {
      objectsWithin(inputsOf(receiver, args), dataParts).flatMap(dataParts).forEach(read);
      return Reflect.apply(target, receiver, args);
    },
  });
}

function sealArguments(owner: object, names: readonly string[]): void {
  for (const name of names) {
    const descriptor = Object.getOwnPropertyDescriptor(owner, name) ?? {};
    const key = "set" in descriptor ? "set" : "value";
    const native: unknown = Reflect.get(descriptor, key);
    if (typeof native === "function")
      Object.defineProperty(owner, name, {
        ...descriptor,
        [key]: sealed(native as Native, (_this, args) => args),
      });
  }
}

/** Node's own are sealed where they are called, by a source or a package, since some drop what they can't take. */
export function sealEncoders(): void {
  sealArguments(globalThis, ["encodeURI", "encodeURIComponent", "escape"]);
  sealArguments(querystring, Object.keys(querystring));
  sealArguments(url, ["format", "parse", "resolve", "pathToFileURL", "domainToASCII", "domainToUnicode"]);
  sealArguments(URL.prototype, Object.keys(URL.prototype));
  sealArguments(URLSearchParams.prototype, ["append", "set", "get", "getAll", "has", "delete"]);
  const toString = Reflect.get(URLSearchParams.prototype, "toString") as Native;
  const entriesOf = (query: unknown): unknown[] => [...(query as URLSearchParams)];
  Object.assign(URLSearchParams.prototype, { toString: sealed(toString, entriesOf) });
  syncBuiltinESMExports();
}

/** A value may have been encoded more than once, and a form has `+` for a space. */
function encodedExpressionIn(text: string): string | undefined {
  if (!/%(25)*(24|7B)/i.test(text)) return undefined;
  const rest = expressionsIn(text).reduce((left, whole) => left.replaceAll(whole, " "), text);
  const decoded = rest
    .replaceAll(/\+|%(?:25)*2B/gi, " ")
    .replaceAll(/%(?:25)*([0-7][\da-f])/gi, (_code, hex: string) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
  return expressionsIn(decoded)[0];
}

/** Any other encoder is noticed by what it leaves in a resource. The fault gets the stack that made that resource. */
export function refuseEncoded(births: ReadonlyMap<Entity["node"], Error>): void {
  const seen = new Set<object>(births.keys());
  for (const [node, { stack }] of births) {
    const texts = objectsWithin(Object.values(node), mentioned, seen).flatMap(mentioned);
    for (const text of texts) {
      const expression = typeof text === "string" ? encodedExpressionIn(text) : undefined;
      if (expression !== undefined) throw Object.assign(encodingFault(expression), { stack });
    }
  }
}

function encodingFault(expression: string): SourceFault {
  return new SourceFault(`${expression} was percent-encoded here, so it would never be filled in`, {
    code: "deploy-time-value",
    remedy: "Put it into the URL with a plain template, or have the deployed command encode it.",
  });
}
