/** Infers values.schema.json. Helm refuses a chart whose own defaults fail it, so no rule is stricter than they are. */
import type { ValuePath } from "chant-host/contracts/fold";
import { entryOf } from "chant-host/lexicon-kit";
import { isJsonObject } from "chant-host/plugin";
import type { Json, JsonObject } from "chant-host/plugin";

/** Each pattern is for the end of a value's dotted path. Only these are integers, since a source's 1.0 is its 1. */
const BOUNDS: readonly [RegExp, { minimum: number; maximum?: number }][] = [
  [/\.replicaCount$/, { minimum: 0 }],
  [/\.(?:port|containerPort)$/, { minimum: 1, maximum: 65535 }],
  [/\.(?:min|max)Replicas$/, { minimum: 1 }],
  [/\.target\w+UtilizationPercentage$/, { minimum: 1, maximum: 100 }],
];
const ENUMS: readonly [RegExp, Json[]][] = [
  [/\.pullPolicy$/, ["Always", "IfNotPresent", "Never"]],
  [/\.restartPolicy$/, ["Always", "OnFailure", "Never"]],
  [/\.service\.type$/, ["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"]],
  [/\.ingress\.pathType$/, ["Prefix", "Exact", "ImplementationSpecific"]],
  [/\.updateStrategy\.type$/, ["RollingUpdate", "OnDelete", "Recreate"]],
];

/** Kubernetes takes these as numbers or as text, as in `cpu: 1` and `cpu: 500m`. */
const NUMBER_OR_TEXT =
  /\.(?:cpu|memory|storage|ephemeral-storage|maxSurge|maxUnavailable|minAvailable|targetPort)$/;

/** Stands for every index of a list in a dotted path. */
const ITEM = "[]";

function typeOf(value: Json): string {
  if (Array.isArray(value)) return "array";
  return value === null ? "null" : typeof value;
}

function limitsOf(samples: readonly Json[], path: string): JsonObject {
  const [, bounds] = BOUNDS.find(([pattern]) => pattern.test(path)) ?? [];
  const isWithin = (value: Json): boolean =>
    Number.isInteger(value) &&
    Number(value) >= (bounds?.minimum ?? 0) &&
    Number(value) <= (bounds?.maximum ?? Infinity);
  if (bounds && samples.every(isWithin)) return { type: "integer", ...bounds };
  const [, choices] = ENUMS.find(([pattern]) => pattern.test(path)) ?? [];
  return choices && samples.every((value) => choices.includes(value)) ? { enum: choices } : {};
}

function membersOf(samples: readonly JsonObject[], path: string, slots: ReadonlySet<string>): JsonObject {
  const keys = [...new Set(samples.flatMap((sample) => Object.keys(sample)))];
  if (keys.length === 0) return {};
  const valuesAt = (key: string): Json[] =>
    samples.map((sample) => entryOf(sample, key)).filter((value) => value !== undefined);
  const properties = keys.map((key) => [key, schemaOf(valuesAt(key), `${path}.${key}`, slots)]);
  // No key is required, since an install removes a default by giving null.
  return { properties: Object.fromEntries(properties) };
}

/** `samples` are the values at one path, the default first. Inside a list there is one for each item. */
function schemaOf(samples: readonly Json[], path: string, slots: ReadonlySet<string>): JsonObject {
  const [type, ...others] = new Set(samples.map(typeOf));
  if (slots.has(path) || type === "null" || others.length > 0) return {};
  if (type === "object") return { type, ...membersOf(samples.filter(isJsonObject), path, slots) };

  // Charts write '' for a value of any type that is not set.
  if (samples.includes("")) return {};

  const isNumeric = type === "string" && samples.some((value) => /^\d+(\.\d+)?$/.test(String(value)));
  const isEither = isNumeric || (NUMBER_OR_TEXT.test(path) && type !== "array" && type !== "boolean");
  const items = type === "array" ? (samples as Json[][]).flat() : [];
  const isEmpty = type === "array" && items.length === 0;
  return {
    type: isEither ? ["string", "number"] : type,
    default: isEmpty || path.includes(ITEM) ? undefined : samples[0],
    items: items.length > 0 ? schemaOf(items, `${path}.${ITEM}`, slots) : undefined,
    ...limitsOf(samples, path),
  };
}

/** An override, less the keys that have no default, of which the schema says nothing. */
function restricted(override: Json, values: Json): Json {
  if (!isJsonObject(override) || !isJsonObject(values)) return override;
  const entries = Object.entries(override).flatMap(([key, value]) => {
    const usual = entryOf(values, key);
    return usual === undefined || value == null ? [] : [[key, restricted(value, usual)]];
  });
  return Object.fromEntries(entries) as JsonObject;
}

/** The chart's own `overrides` pass it too. The values at `slots` may be anything. */
export function valuesSchema(
  values: JsonObject,
  overrides: readonly JsonObject[],
  slots: readonly ValuePath[],
): JsonObject {
  const dotted = slots.map((path) => path.map((key) => `.${typeof key === "number" ? ITEM : key}`).join(""));
  const samples = [values, ...overrides.map((override) => restricted(override, values))];
  return { $schema: "http://json-schema.org/draft-07/schema#", ...schemaOf(samples, "", new Set(dotted)) };
}
