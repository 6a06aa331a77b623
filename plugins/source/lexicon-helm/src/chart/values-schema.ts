/** Infers values.schema.json. Helm refuses a chart whose own defaults fail it, so no rule is stricter than they are. */
import type { ValuePath } from "chant-host/contracts/fold";
import { entryOf } from "chant-host/lexicon-kit";
import { isJsonObject } from "chant-host/plugin";
import type { Json, JsonObject } from "chant-host/plugin";

/** Each pattern is for the end of a value's dotted path. */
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
  if (value === null) return "null";
  return Number.isInteger(value) ? "integer" : typeof value;
}

function limitsOf(samples: readonly Json[], path: string): JsonObject {
  const [, bounds] = BOUNDS.find(([pattern]) => pattern.test(path)) ?? [];
  const isWithin = (value: Json): boolean =>
    typeof value === "number" && value >= (bounds?.minimum ?? 0) && value <= (bounds?.maximum ?? Infinity);
  if (bounds && samples.every(isWithin)) return bounds;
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

/** `samples` are the defaults at one path. Inside a list there is one for each item. */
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

/** The values at `slots` may be anything. */
export function valuesSchema(values: JsonObject, slots: readonly ValuePath[]): JsonObject {
  const dotted = slots.map((path) => path.map((key) => `.${typeof key === "number" ? ITEM : key}`).join(""));
  return { $schema: "http://json-schema.org/draft-07/schema#", ...schemaOf([values], "", new Set(dotted)) };
}
