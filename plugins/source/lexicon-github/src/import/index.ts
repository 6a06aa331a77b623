import type { ValuePath } from "chant-host/contracts/fold";
import type { Code, Importer, Source } from "chant-host/contracts/import";
import { camelCase, Cursor, kebabCase, objectOf } from "chant-host/lexicon-kit";
import { isJsonObject } from "chant-host/plugin";
import type { Json, JsonObject } from "chant-host/plugin";
import { RESOURCE_CLASSES } from "../classes.ts";

/** Where the keys are GitHub's own, and so may be in camel case. A number stands as `#`. */
const OWN_KEYS =
  /^(on|on\.\w+|concurrency|permissions|jobs\.[^.]+(\.(steps\.#|strategy|concurrency|permissions))?)?$/;
const TEXT_MAPS = new Set<unknown>(["env", "with"]);

/** GitHub reads an empty variable or input as an empty string, and any other empty key as absent. */
function withoutNulls(place: Cursor): Json | undefined {
  const { value, path } = place;
  if (path.includes("matrix") && path[2] === "strategy" && path.length > 4) return value;
  if (Array.isArray(value)) return place.items().map((item) => withoutNulls(item) ?? null);
  if (isJsonObject(value)) {
    const entries = place.members().map((member) => [String(member.key), withoutNulls(member)] as const);
    return Object.fromEntries(entries.filter(([, member]) => member !== undefined));
  }
  if (value !== null) return value;
  if (path[0] === "on" && path.length === 2) return {};
  if (path[0] === "on" && path.length === 4 && path[2] !== "outputs") return {};
  return TEXT_MAPS.has(path.at(-2)) ? "" : undefined;
}

function write(workflow: JsonObject, source: Source, stem: string, file: string): void {
  source.reserve(Object.keys(RESOURCE_CLASSES));
  const name = source.name(camelCase(stem));
  const keepsFile = /\.ya?ml$/.test(file) && file !== `${kebabCase(name)}.yml`;

  function spell(value: Json, path: ValuePath): Code | undefined {
    const place = path.slice(1).map((key) => (typeof key === "number" ? "#" : key));
    if (!isJsonObject(value) || !OWN_KEYS.test(place.join("."))) return undefined;
    const entries = Object.entries(value).map(([key, member = null]) => {
      return [camelCase(key), source.data(member, [...path, key], spell), [...path, key]] as const;
    });
    const [section, id = ""] = place;
    if (section === undefined && keepsFile)
      return source.object([["file", JSON.stringify(file)], ...entries]);
    if (section !== "jobs" || place.length > 2) return source.object(entries);
    const named = kebabCase(id) === id ? [] : [["id", JSON.stringify(id)] as const];
    return source.call(
      `new ${source.use("uses" in value ? "ReusableWorkflowCallJob" : "Job")}`,
      source.object([...named, ...entries]),
    );
  }

  const code = source.call(`new ${source.use("Workflow")}`, source.data(workflow, [0], spell));
  source.declare(name, code, [0]);
}

const essence = ([workflow]: readonly Json[]): JsonObject => objectOf(withoutNulls(new Cursor(workflow)));

export default function importer(): Importer {
  return {
    recognises: ([document, other]) =>
      other === undefined && isJsonObject(document) && "on" in document && "jobs" in document,
    write: (documents, ...rest) => write(essence(documents), ...rest),
    essence,
  };
}
