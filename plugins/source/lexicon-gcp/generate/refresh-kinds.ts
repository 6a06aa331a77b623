/** Rewrites kinds.json and references.json. Give this `config/crds/resources` of a release of Config Connector. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SchemaReducer, withoutDocs } from "chant-host/lexicon-kit";
import type { JsonSchema, Shape } from "chant-host/lexicon-kit";
import { parse } from "yaml";
import { kindSetText } from "../../shared/kubernetes/kinds.ts";
import { compareVersions } from "../../shared/kubernetes/versions.ts";
import { referencesIn } from "./reference-kinds.ts";

interface Version {
  readonly name: string;
  readonly served: boolean;
  readonly schema: { readonly openAPIV3Schema: JsonSchema };
}

interface Definition {
  readonly group: string;
  readonly names: { readonly kind: string };
  readonly versions: readonly Version[];
}

/** A definition spells out an object wherever it is used. Within a kind, equal ones share a record. */
class KindReducer extends SchemaReducer {
  readonly #byContent = new Map<string, Shape>();

  override shapeOf(schema: JsonSchema, name: string): Shape {
    const [kind, ...path] = name.split("_");
    const shape = super.shapeOf(
      schema,
      path.length > 0 ? `${kind}_${path.at(-1)?.replace(/Props$/, "")}Props` : name,
    );
    if (typeof shape === "string" || !("record" in shape)) return shape;
    const { fields, required, rest } = this.records[shape.record] ?? {};
    const content = JSON.stringify([fields, required, rest]);
    const earlier = this.#byContent.get(content);
    if (earlier) Reflect.deleteProperty(this.records, shape.record);
    else this.#byContent.set(content, shape);
    return earlier ?? shape;
  }
}

const [directory] = process.argv.slice(2);
if (directory === undefined) throw new Error("Name the directory that has Config Connector's definitions.");

const definitions = readdirSync(directory)
  .map((file) => (parse(readFileSync(join(directory, file), "utf8")) as { spec: Definition }).spec)
  .map(({ group, names: { kind }, versions }) => {
    const served = versions.filter((version) => version.served);
    const [{ name, schema }] = served.sort((a, b) => compareVersions(b.name, a.name)) as [Version];
    return { apiVersion: `${group}/${name}`, kind, spec: schema.openAPIV3Schema.properties?.spec ?? {} };
  })
  .sort((a, b) => a.kind.localeCompare(b.kind, "en"));

const kinds = definitions.map(({ apiVersion, kind }) => ({ apiVersion, kind, props: `${kind}Props` }));
const records = definitions.flatMap(({ kind, spec }) => {
  const reducer = new KindReducer(spec, { closed: true });
  reducer.shapeOf({ properties: { spec } }, `${kind}Props`);
  return Object.entries(withoutDocs(reducer.records));
});
const text = kindSetText({ kinds, records: Object.fromEntries(records) });
writeFileSync(join(import.meta.dirname, "kinds.json"), `${text}\n`);

const known = new Set(kinds.map(({ kind }) => kind));
const lines = definitions.flatMap(({ kind, spec }) => {
  const references = referencesIn(spec).filter(([, target]) => known.has(target));
  return references.length > 0 ? `"${kind}":${JSON.stringify(Object.fromEntries(references))}` : [];
});
writeFileSync(join(import.meta.dirname, "references.json"), `{\n${lines.join(",\n")}\n}\n`);
