import { Cursor } from "chant-host/lexicon-kit";
import type { Objection, OutputRule } from "chant-host/lexicon-kit";
import type { Json } from "chant-host/plugin";
import { SUB_VARIABLE } from "../functions.ts";

/** A rule on the properties of some types, which are given without `AWS::`. */
export function onProperties(
  types: string,
  check: (properties: Cursor, env: string | undefined) => Iterable<Objection>,
): OutputRule {
  return {
    types: types.split(" ").map((type) => `AWS::${type}`),
    check: (resource, { env }) => check(resource.at("Properties"), env),
  };
}

/** A list's items, and each value that an `Fn::If` may give for it or for one of them. */
export function possibleItems(list: Cursor): Cursor[] {
  return list.items().flatMap((item) => {
    const branches = item.at("Fn::If").items().slice(1);
    return branches.length > 0 ? branches.flatMap(possibleItems) : [item];
  });
}

/** The text that a value gives. What is not known is a digit, which is JSON inside quotes and outside them. */
function textOf(place: Cursor): string {
  const [template] = place.at("Fn::Sub").items();
  if (template) return template.text.replaceAll(SUB_VARIABLE, "0");
  const [separator, parts] = place.at("Fn::Join").items();
  if (separator && parts) return parts.items().map(textOf).join(separator.text);
  return typeof place.value === "object" ? "0" : place.text;
}

/** The object that a value spells, if it is JSON text, plain or put together by a function. */
export function parsedText(place: Cursor): Cursor | undefined {
  const text = textOf(place);
  try {
    return text.trimStart().startsWith("{") ? new Cursor(JSON.parse(text) as Json) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a flag is absent or false. A function's value is not known, so it passes. */
export function isOff(flag: Cursor): boolean {
  return !flag.exists || flag.text === "false";
}

export function isProduction(env: string | undefined): boolean {
  return env === "prod" || env === "production";
}
