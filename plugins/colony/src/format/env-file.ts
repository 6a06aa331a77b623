import { lineOf } from "./faults.ts";
import type { Faults } from "./faults.ts";

/** A cut in a cell's output looks this far ahead for the rest of a secret. */
const MAX_VALUE_BYTES = 8192;

export type Variables = ReadonlyMap<string, string>;

/** The format's own dialect: no escapes, no `export`, no trailing comments. A fault never quotes the line. */
export function parseEnvFile(file: string, text: string, faults: Faults): Variables {
  const variables = new Map<string, string>();
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const line = raw.trim();
    if (line === "" || line.startsWith("#")) continue;
    const split = line.indexOf("=");
    if (split < 1) {
      faults.add(lineOf(file, index + 1), "schema", "this line is not KEY=value");
      continue;
    }
    const name = line.slice(0, split).trim();
    const value = line.slice(split + 1).trim();
    if (Buffer.byteLength(JSON.stringify(value)) > MAX_VALUE_BYTES) {
      faults.add(lineOf(file, index + 1), "schema", `a value must be under ${MAX_VALUE_BYTES} bytes`);
      continue;
    }
    if (/^export\s/.test(name)) {
      const message = '"export" becomes part of the name, so no token finds this value; remove the word';
      faults.add(lineOf(file, index + 1), "schema", message, "warning");
    }
    variables.set(name, /^".*"$/.test(value) ? value.slice(1, -1) : value);
  }
  return variables;
}
