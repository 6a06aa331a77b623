/** Finds where the secrets that the screen recognises stand in a value. */
import { hash } from "node:crypto";
import type { Screen } from "chant-host/contracts/secrets";
import type { Cursor } from "chant-host/lexicon-kit";
import { SourceText } from "chant-host/plugin-kit";
import type { Span } from "./settings.ts";

const MAX_SECRET_LENGTH = 4096;
/** A sighting may start at a quote, or at a header's scheme. */
const LEAD = /^["'`]?\s*(?:(?:Bearer|Basic|Token) +)?/i;
const PRIVATE_KEY = /^-----BEGIN [^]*?-----END [^-]*-----/;

/** The screen gives a secret's start and hash, and not its end. */
function secretAt(rest: string, sha256: string): string | undefined {
  for (let length = 1; length <= Math.min(rest.length, MAX_SECRET_LENGTH); length++)
    if (hash("sha256", rest.slice(0, length)) === sha256) return rest.slice(0, length);
  return undefined;
}

/** A secret whose end can't be told takes the whole text. */
function spanAt(text: string, start: number, sha256: string): Span {
  const rest = text.slice(start);
  for (const lead of start < 0 ? [] : [0, LEAD.exec(rest)?.[0].length ?? 0]) {
    const secret = PRIVATE_KEY.exec(rest)?.[0] ?? secretAt(rest.slice(lead), sha256);
    if (secret !== undefined) return [start + lead, start + lead + secret.length];
  }
  return [0, text.length];
}

/** The spans of each string, in the order given. */
export async function screenedSecrets(screen: Screen, strings: readonly Cursor[]): Promise<Span[][]> {
  let content = "";
  const entries = strings.map(({ key, text }) => {
    content += `${key}: ${text}\n`;
    return { text, end: content.length - 1, spans: [] as Span[] };
  });
  const source = new SourceText("output.yaml", content);
  for (const { line, column, sha256 } of await screen.scan(source.file, Buffer.from(content))) {
    if (line === null || column === null) return strings.map(({ text }) => [[0, text.length]]);
    const offset = source.offsetOf({ file: source.file, line, column });
    const entry = entries.find(({ end }) => offset <= end);
    entry?.spans.push(spanAt(entry.text, offset - (entry.end - entry.text.length), sha256));
  }
  return entries.map(({ spans }) => spans);
}
