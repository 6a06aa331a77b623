/** Reads the intrinsic functions of a template that has been written out. */
import type { ValuePath } from "chant-host/contracts/fold";
import { isJsonObject } from "chant-host/plugin";
import type { Json, JsonObject } from "chant-host/plugin";
import { oncePer } from "chant-host/plugin-kit";

/** `value` is a resource or a parameter, which share one set of names. */
export type Namespace = "value" | "resource" | "condition" | "mapping";

export interface Mention {
  readonly namespace: Namespace;
  readonly name: string;
  readonly attribute?: string;
  /** The keys that are looked up in a mapping, unless the lookup has a default. */
  readonly keys?: readonly Json[];
  /** Where the outermost function around it stands. */
  readonly path: ValuePath;
}

type Named = Omit<Mention, "path">;

export const SUB_VARIABLE: RegExp = /\$\{([^!}][^}]*)\}/g;
const TAKES_CONDITIONS = new Set(["Fn::And", "Fn::Or", "Fn::Not"]);

/** The name and the argument of the function that a value is. */
export function functionOf(value: unknown): [name: string, argument: Json] | undefined {
  if (!isJsonObject(value)) return undefined;
  const keys = Object.keys(value);
  const name = keys[0] ?? "";
  const isFunction = keys.length === 1 && (name === "Ref" || name.startsWith("Fn::"));
  return isFunction ? [name, value[name] as Json] : undefined;
}

/** `rain pkg` puts a file's content, or a module's resources, in place of an object with such a key. */
export function isRainDirective(key: string): boolean {
  return /^Rain::(Constant|Embed|Env|Include|Module|S3|S3Http)$/.test(key);
}

/** Such as `queue` or `db.Endpoint.Address`. */
export function variableNamed(text: string): Named {
  const name = text.trim();
  const dot = name.indexOf(".");
  return dot < 0
    ? { namespace: "value", name }
    : { namespace: "resource", name: name.slice(0, dot), attribute: name.slice(dot + 1) };
}

function namedBy(name: string, argument: Json): Named[] {
  const [first, second] = Array.isArray(argument) ? (argument as Json[]) : [argument];
  if (TAKES_CONDITIONS.has(name)) return [argument].flat().flatMap(conditionNamedBy);
  if (typeof first !== "string") return [];
  switch (name) {
    case "Ref":
      return [{ namespace: "value", name: first }];
    case "Fn::GetAtt":
      return [
        typeof second === "string"
          ? { namespace: "resource", name: first, attribute: second }
          : variableNamed(first),
      ];
    case "Fn::If":
      return [{ namespace: "condition", name: first }];
    case "Fn::FindInMap":
      return [
        {
          namespace: "mapping",
          name: first,
          keys: Array.isArray(argument) && argument.length === 3 ? argument.slice(1) : [],
        },
      ];
    case "Fn::Sub":
      return [...first.matchAll(SUB_VARIABLE)]
        .filter(([, variable = ""]) => !(isJsonObject(second) && Object.hasOwn(second, variable.trim())))
        .map(([, variable = ""]) => variableNamed(variable));
    default:
      return [];
  }
}

function conditionNamedBy(test: Json | undefined): Named[] {
  return isJsonObject(test) && typeof test.Condition === "string"
    ? [{ namespace: "condition", name: test.Condition }]
    : [];
}

function collect(
  value: object,
  path: (string | number)[],
  outermost: ValuePath | undefined,
  mentions: Mention[],
): void {
  const call = functionOf(value);
  const place = outermost ?? (call && path.slice());
  if (call)
    for (const named of namedBy(call[0], call[1])) mentions.push(Object.assign(named, { path: place ?? [] }));
  const isList = Array.isArray(value);
  for (const key in value) {
    const member = (value as JsonObject)[key];
    if (typeof member !== "object" || member === null) continue;
    path.push(isList ? Number(key) : key);
    collect(member, path, place, mentions);
    path.pop();
  }
}

/** What a resource, an output or a condition names. */
export function mentionsIn(item: Json): readonly Mention[] {
  return isJsonObject(item) ? mentionsInObject(item) : [];
}

const mentionsInObject = oncePer((item: JsonObject): Mention[] => {
  const mentions: Mention[] = [];
  collect(item, [], undefined, mentions);
  const { Condition, DependsOn } = item;
  if (typeof Condition === "string")
    mentions.push({ namespace: "condition", name: Condition, path: ["Condition"] });
  for (const name of Array.isArray(DependsOn) ? (DependsOn as Json[]) : [DependsOn])
    if (typeof name === "string") mentions.push({ namespace: "resource", name, path: ["DependsOn"] });
  return mentions;
});
