import { basename } from "node:path";
import { assign, yamlDocument } from "chant-host/lexicon-kit";
import { isJsonObject } from "chant-host/plugin";
import type { Json, JsonObject } from "chant-host/plugin";
import { compareAsEnglish, parseJson } from "chant-host/plugin-kit";
import { BUILT_MARK } from "../../contract.ts";
import type { BuildDocument, BuildOptions, LexiconOutput } from "../../contract.ts";

const FEW_KEYS = 16;

type Format = BuildDocument["format"];

function formatOf(file: string | undefined): Format {
  return /\.ya?ml$/i.test(file ?? "") ? "yaml" : "json";
}

/** Most objects have a few keys, for which insertion is much faster than `sort`. */
function orderedKeys(object: object): string[] {
  const keys = Object.keys(object);
  if (keys.length > FEW_KEYS) return keys.sort(compareAsEnglish);
  for (let next = 1; next < keys.length; next += 1) {
    const key = keys[next] as string;
    let slot = next;
    for (; slot > 0 && compareAsEnglish(keys[slot - 1] as string, key) > 0; slot -= 1)
      keys[slot] = keys[slot - 1] as string;
    keys[slot] = key;
  }
  return keys;
}

/** A copy with the keys in order at every depth. */
function sorted(value: Json): Json {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(sorted);
  const copy: Record<string, Json> = {};
  for (const key of orderedKeys(value)) {
    const item = (value as JsonObject)[key];
    if (item !== undefined) assign(copy, key, sorted(item));
  }
  return copy;
}

function documentText(document: JsonObject, format: Format): string {
  const ordered = sorted(document) as JsonObject;
  return format === "yaml" ? yamlDocument(ordered) : JSON.stringify(ordered, null, 2);
}

/** Whether this is a CloudFormation template in just the layout that a build gives it. */
function isBuiltJson(text: string): boolean {
  const document = parseJson(text);
  if (!isJsonObject(document) || !("AWSTemplateFormatVersion" in document)) return false;
  return documentText(document, "json") === text;
}

function hasBuiltMark(text: string): boolean {
  return text.split("\n", 1)[0]?.includes(BUILT_MARK) ?? false;
}

/** Whether a file's content shows that a build wrote it. */
export function isBuiltFile(content: Buffer): boolean {
  const text = content.toString();
  return hasBuiltMark(text) || isBuiltJson(text);
}

/** One lexicon's output stands alone. Of several, the documents form one object, and each text follows a heading. */
function joinOutputs(
  outputs: ReadonlyMap<string, LexiconOutput>,
  format: Format,
): Pick<BuildDocument, "format" | "output"> {
  const [only = { document: {} }] = outputs.values();
  if (outputs.size <= 1) {
    return "text" in only
      ? { format: "yaml", output: only.text }
      : { format, output: documentText(only.document, format) };
  }

  const entries = [...outputs];
  const documents = entries.flatMap(([name, output]) =>
    "document" in output ? [[name, output.document]] : [],
  );
  const texts = entries.flatMap(([name, output]) =>
    "text" in output ? `# --- ${name} ---\n${output.text}` : [],
  );
  const head =
    documents.length > 0 ? documentText(Object.fromEntries(documents) as JsonObject, format) : null;
  if (head !== null && texts.length === 0) return { format, output: head };
  return { format: "yaml", output: (head === null ? texts : [withFinalNewline(head), ...texts]).join("\n") };
}

/** The main output and the further files. A `.json` file must be JSON, so the texts of other lexicons go beside it. */
export function layOut(
  outputs: ReadonlyMap<string, LexiconOutput>,
  { output: file = "", format = formatOf(file) }: BuildOptions,
): Pick<BuildDocument, "format" | "output" | "files"> {
  const files = Object.assign({}, ...[...outputs.values()].map((output) => output.files)) as Record<
    string,
    string
  >;
  const documents = new Map([...outputs].filter(([, output]) => "document" in output));
  if (!file.endsWith(".json") || format !== "json" || documents.size === 0)
    return { ...joinOutputs(outputs, format), files };
  for (const [name, output] of outputs)
    if ("text" in output) files[`${basename(file, ".json")}.${name}.yaml`] = output.text;
  return { ...joinOutputs(documents, format), files };
}

/** The text of one lexicon's main output, by itself. */
export function textOf(output: LexiconOutput): string {
  return "text" in output ? output.text : documentText(output.document, "json");
}

export function withFinalNewline(text: string): string {
  return text.endsWith("\n") ? text : `${text}\n`;
}
