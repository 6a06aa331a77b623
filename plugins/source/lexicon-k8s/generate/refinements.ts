/**
 * The official client has no enums, and calls a quantity a string. `kubernetes-models` is generated from the
 * OpenAPI document of a running API server, which has both.
 */
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Bounded, Shape } from "chant-host/lexicon-kit";
import { groupBy } from "chant-host/plugin-kit";
import { LABELS } from "../../shared/kubernetes/names.ts";

const MODELS = join(dirname(fileURLToPath(import.meta.resolve("kubernetes-models/v1/Pod"))), "..");
const FILES = groupBy(
  readdirSync(MODELS, { recursive: true, encoding: "utf8" }).filter((file) =>
    /(^|\/)v\d+\/\w+\.d\.ts$/.test(file),
  ),
  (file) => `${basename(dirname(file))} ${basename(file, ".d.ts")}`.toLowerCase(),
);

const text = (pattern: RegExp, meaning: string, max?: number): Bounded => ({
  scalar: "string",
  pattern: pattern.source,
  meaning,
  max,
});

const QUANTITY: Shape = {
  oneOf: [
    "number",
    text(/^\s*[-+]?[\d.]+([eE][-+]?\d+|[numkMGTPE]|[KMGTPE]i)?\s*$/, "a quantity such as 500m or 256Mi"),
  ],
};
const PORT: Bounded = { scalar: "number", integer: true, min: 1, max: 65_535 };
const DNS_LABEL = text(/^[a-z\d]([-a-z\d]*[a-z\d])?$/, "lower-case letters, digits and -", 63);
const BASE64: Shape = {
  map: text(/^[A-Za-z\d+/\r\n]*(=[\r\n]*){0,2}$/, "base64; plain text goes under stringData"),
};

/** What the API server's validation adds to its schema. */
const VALIDATED: Partial<Record<string, Shape>> = {
  "V1ConfigMap.binaryData": BASE64,
  "V1Container.name": DNS_LABEL,
  "V1ContainerPort.containerPort": PORT,
  "V1ContainerPort.name": text(/^([a-z\d]([-a-z\d]*[a-z\d])?)?$/, "lower-case letters, digits and -", 15),
  "V1LabelSelector.matchLabels": LABELS,
  "V1LabelSelectorRequirement.operator": { choices: ["In", "NotIn", "Exists", "DoesNotExist"] },
  "V1ObjectMeta.labels": LABELS,
  "V1Secret.data": BASE64,
  "V1ServicePort.port": PORT,
  "V1ServiceSpec.selector": LABELS,
  "V1Volume.name": DNS_LABEL,
};

/** The API server fills these in, though its schema requires them. */
const DEFAULTED = new Set(["V1RoleRef.apiGroup"]);

export function isDefaulted(model: string, field: string): boolean {
  return DEFAULTED.has(`${model}.${field}`);
}

/** The field's type in each group that has a model of this name. */
function declaredTypes(model: string, field: string): string[] {
  const [, version = "", name = ""] = /(V\d+)(\w+)$/.exec(model) ?? [];
  return (FILES.get(`${version} ${name}`.toLowerCase()) ?? []).flatMap((file) => {
    const declaration = readFileSync(join(MODELS, file), "utf8");
    return new RegExp(`^\\s*"${field.replace("$", "\\$")}"\\??: ([^;]+);`, "m").exec(declaration)?.[1] ?? [];
  });
}

export function refined(shape: Shape, model: string, field: string): Shape {
  const validated = VALIDATED[`${model}.${field}`];
  if (validated) return validated;
  const types = field === "apiVersion" || field === "kind" ? [] : declaredTypes(model, field);
  const isEnum = types.length > 0 && types.every((type) => /^(Array<)?"/.test(type));
  const choices = [...new Set(types.flatMap((type) => type.match(/(?<=")[^"| ]+(?=")/g) ?? []))];
  const leaf = types.some((type) => type.includes("Quantity")) ? QUANTITY : isEnum && { choices };
  if (!leaf) return shape;
  if (typeof shape === "string") return leaf;
  if ("list" in shape) return { list: leaf };
  return "map" in shape ? { map: leaf } : shape;
}
