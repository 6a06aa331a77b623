/** Reads which kind each reference takes. Config Connector says so only in descriptions. */
import type { JsonSchema } from "chant-host/lexicon-kit";

const ALLOWED = /Allowed value: .* of an? `(\w+)` resource/;
const NAMED = /^The `?name`? (?:field )?of an? `?(\w+)`? resource\.?$/;

/** Pairs of a dotted path and a kind. A reference that has a `kind` of its own takes several. */
export function referencesIn(schema: JsonSchema, path: readonly string[] = []): [string, string][] {
  if (schema.items) return referencesIn(schema.items, path);
  const { properties = {} } = schema;
  const { external, name, kind: takesSeveral } = properties;
  if (!external) return Object.entries(properties).flatMap(([key, one]) => referencesIn(one, [...path, key]));
  const [, kind] = ALLOWED.exec(external.description ?? "") ?? NAMED.exec(name?.description ?? "") ?? [];
  return kind === undefined || takesSeveral ? [] : [[path.join("."), kind]];
}
