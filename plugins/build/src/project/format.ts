import { yamlDocument } from "@chant-host/lib/lexicon/yaml";
import { compareAsEnglish } from "@chant-host/lib/locale-order";
import type { Json, JsonObject } from "chant-host/plugin";
import type { BuildDocument, LexiconOutput } from "../../contract.ts";

type Format = BuildDocument["format"];

export function formatOf(file: string | undefined): Format {
  return /\.ya?ml$/i.test(file ?? "") ? "yaml" : "json";
}

/** A copy with the keys in order at every depth. */
function sorted(value: Json | undefined): Json | undefined {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(sorted) as Json;
  const keys = Object.keys(value).sort(compareAsEnglish);
  return Object.fromEntries(keys.map((key) => [key, sorted((value as JsonObject)[key])]));
}

function documentText(document: JsonObject, format: Format): string {
  const ordered = sorted(document) as JsonObject;
  return format === "yaml" ? yamlDocument(ordered) : JSON.stringify(ordered, null, 2);
}

/** One lexicon's output stands alone. Of several, the documents form one object, and each text follows a heading. */
export function joinOutputs(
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

export function withFinalNewline(text: string): string {
  return text.endsWith("\n") ? text : `${text}\n`;
}
