import type { ValuePath } from "chant-host/contracts/fold";
import type { Importer, Source } from "chant-host/contracts/import";
import { capitalise, objectOf, tableReader, yaml11Scalar } from "chant-host/lexicon-kit";
import { isJsonObject, withPlugin } from "chant-host/plugin";
import type { Json, JsonObject, Plugin } from "chant-host/plugin";
import { compareText, groupBy, sortedJson } from "chant-host/plugin-kit";
import type { KindsTable } from "../tables.ts";

interface Manifest {
  readonly value: JsonObject;
  readonly path: ValuePath;
}

function isManifest(document: Json): boolean {
  return (
    isJsonObject(document) && typeof document.apiVersion === "string" && typeof document.kind === "string"
  );
}

/** `kubectl get` wraps several objects in a List, which means no more than they do. */
function manifestsIn(documents: readonly Json[], above: ValuePath = []): Manifest[] {
  return documents.flatMap((document, index) => {
    const value = objectOf(document);
    const isList = value.kind === "List" && Array.isArray(value.items);
    return isList
      ? manifestsIn(value.items as Json[], [...above, index, "items"])
      : [{ value, path: [...above, index] }];
  });
}

function pascalCase(text: string): string {
  return text
    .split(/[^A-Za-z\d]+/)
    .map(capitalise)
    .join("");
}

/** The class of a kind that the lexicon has in this version, and that it would write as it stands. */
function knownClass(
  { apiVersion, kind, metadata }: JsonObject,
  { kinds, resourceClasses }: KindsTable,
): string | undefined {
  const { name, generateName } = objectOf(metadata);
  if ((name ?? generateName) === undefined) return undefined;
  const names = Object.entries(resourceClasses)
    .filter(([, type]) => kinds[type]?.apiVersion === apiVersion && kinds[type]?.kind === kind)
    .map(([className]) => className);
  return names.find((className) => className === kind) ?? names[0];
}

function write(documents: readonly Json[], source: Source, table: KindsTable): void {
  const manifests = manifestsIn(documents).map((manifest) => ({
    ...manifest,
    known: knownClass(manifest.value, table),
  }));
  source.reserve(["createResource", ...manifests.flatMap(({ known }) => known ?? [])]);
  const customClasses = new Map<string, string>();
  const customClass = ({ apiVersion, kind }: JsonObject): string => {
    const type = `K8s::${pascalCase(String(apiVersion))}::${String(kind)}`;
    const name = customClasses.get(type) ?? source.name(pascalCase(String(kind)));
    if (!customClasses.has(type))
      source.declare(
        name,
        source.call(source.use("createResource", "@intentius/chant/runtime"), JSON.stringify(type), '"k8s"'),
      );
    customClasses.set(type, name);
    return name;
  };

  for (const { value, path, known } of manifests) {
    const { apiVersion, kind, ...fields } = value;
    const { name } = objectOf(fields.metadata);
    const props = source.data(known ? fields : { apiVersion, ...fields }, path);
    const hasUsualLayout = known !== undefined || (name !== undefined && fields.spec !== undefined);
    const options = hasUsualLayout ? [] : [source.object([["asWritten", "true"]])];
    const code = source.call(`new ${known ? source.use(known) : customClass(value)}`, props, ...options);
    const word = String(kind).replace(/^[A-Z]+?(?=[A-Z][a-z]|$)|^[A-Z]/, (start) => start.toLowerCase());
    source.declare(source.name(word + pascalCase(String(name ?? ""))), code, path);
  }
}

function importer({ directory }: Plugin): Importer {
  return {
    recognises: (documents) => documents.every(isManifest),
    // kubectl reads a file line by line.
    endsLastLine: true,
    // Go's reader takes these letters for booleans too.
    scalar: (text) => (/^[yn]$/i.test(text) ? text.toLowerCase() === "y" : yaml11Scalar(text)),
    write: (documents, source) => write(documents, source, tableReader(directory)("kinds")),
    essence(documents) {
      const keyed = manifestsIn(documents).map(({ value }) => {
        const { name, namespace } = objectOf(value.metadata);
        return { value, key: [value.kind, namespace, name].filter(Boolean).map(String).join("/") };
      });
      // A build has an order of its own.
      const groups = [...groupBy(keyed, ({ key }) => key)].map(([key, group]) => {
        const values = group
          .map(({ value }) => value)
          .sort((a, b) => compareText(sortedJson(a), sortedJson(b)));
        return [key, values.length === 1 ? values[0] : values];
      });
      return Object.fromEntries(groups) as Json;
    },
  };
}

export default withPlugin(importer);
