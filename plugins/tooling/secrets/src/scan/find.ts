import { hash } from "node:crypto";
import { SourceText } from "chant-host/plugin-kit";
import type { Bytes } from "chant-host/plugin-kit";
import type { Sighting } from "../../contract.ts";
import { assignmentsIn } from "./assignments.ts";
import { credentialFile } from "./credential-files.ts";
import { originalsOf } from "./editor-copies.ts";
import { encodedTextsIn } from "./encoded.ts";
import { fileTypeOf } from "./file-types.ts";
import { matchesOf } from "./hit.ts";
import type { Hit } from "./hit.ts";
import { loginPasswordsIn } from "./logins.ts";
import { shapesIn } from "./shapes.ts";
import type { Shape } from "./shapes.ts";
import { withoutCodes } from "./terminal-codes.ts";
import { windowsOf } from "./text.ts";
import type { TextWindow } from "./text.ts";
import { urlPasswordsIn } from "./urls.ts";

const KUBERNETES_SECRET = /\bkind"?: *"?Secret\b/;
const KUBECONFIG = /\bkind"?: *"?Config\b/;
const BASE64_ENTRY = /^ +"?(?<name>[\w.-]+)"?: *["']?(?<value>[A-Za-z0-9+/]{16,}=*)["']?,?\r?$/dgm;

/** A file's own name comes first, then those of which it may be an editor's copy. */
type Names = readonly string[];

function* plainHits(names: Names, text: string, isBinary: boolean, shapes: readonly Shape[]): Generator<Hit> {
  const named = fileTypeOf(names);
  // A program's strings lie side by side in its binary. An editor's swap file has its original's lines.
  const type = isBinary && names.length === 1 ? { ...named, isSample: true } : named;
  yield* shapesIn(text, isBinary, shapes);
  yield* urlPasswordsIn(text, type);
  yield* loginPasswordsIn(names, text, type);
  if (!type.isProse) yield* assignmentsIn(text, type);
}

/** A Kubernetes Secret holds its files and values in base64. */
function* secretHits(text: string, shapes: readonly Shape[]): Generator<Hit> {
  if (!KUBERNETES_SECRET.test(text)) return;
  for (const { groups: { name = "", value = "" } = {}, indices } of matchesOf(BASE64_ENTRY, text)) {
    const [inner] = plainHits([name], Buffer.from(value, "base64").toString(), false, shapes);
    if (inner) yield { offset: indices?.groups?.value?.[0] ?? 0, value, what: inner.what };
  }
}

/** Decoded text has no name to say how it is to be read. So only a kubeconfig or a Secret has its assignments judged. */
function decodedHits(text: string, shapes: readonly Shape[]): Hit[] {
  const own = KUBECONFIG.test(text)
    ? plainHits(["kubeconfig"], text, false, shapes)
    : shapesIn(text, false, shapes);
  return [...own, ...secretHits(text, shapes)];
}

/** Those that are `known` in a text, and those in its other blocks of base64. One layer may be zipped, so the rest shrink. */
function withEncoded(outer: string, known: Hit[], shapes: readonly Shape[], mayUnzip = true): Hit[] {
  const encoded = [...encodedTextsIn(outer, mayUnzip)].flatMap(({ offset, length, text, wasZipped }) => {
    if (known.some((hit) => hit.offset < offset + length && hit.offset + hit.value.length > offset))
      return [];
    const inner = withEncoded(text, decodedHits(text, shapes), shapes, mayUnzip && !wasZipped);
    return inner.map((hit) => ({ ...hit, offset }));
  });
  return [...known, ...encoded];
}

function hitsIn(names: Names, { text, isBinary }: TextWindow, shapes: readonly Shape[]): Hit[] {
  const coloured = withoutCodes(text);
  const shown = coloured?.shown ?? text;
  const known = [...plainHits(names, shown, isBinary, shapes), ...secretHits(shown, shapes)];
  const hits = withEncoded(shown, known, shapes);
  if (!coloured) return hits;
  const placed = hits.map((hit) => ({ ...hit, offset: coloured.origins[hit.offset] ?? 0 }));
  const offsets = new Set(placed.map(({ offset }) => offset));
  const apart = [...shapesIn(coloured.spaced, isBinary, shapes)];
  return [...placed, ...apart.filter(({ offset }) => !offsets.has(offset))];
}

function* sightingsIn(names: Names, window: TextWindow, shapes: readonly Shape[]): Generator<Sighting> {
  const { text, isBinary, linesAbove, from, to } = window;
  const source = new SourceText("", text);
  for (const { offset, value, what } of hitsIn(names, window, shapes)) {
    if (offset < from || offset >= to) continue;
    const sha256 = hash("sha256", value);
    if (isBinary) {
      yield { line: null, column: null, what, sha256 };
    } else {
      const { line, column } = source.locate(offset);
      yield { line: linesAbove + line, column, what, sha256 };
    }
  }
}

/** The secrets in a file, by line. It reads text and no syntax, so comments and broken files are covered too. */
export function findSecrets(path: string, content: Bytes, shapes: readonly Shape[]): Sighting[] {
  const names = [path, ...originalsOf(path)];
  const whole = credentialFile(names, content);
  if (whole) return [whole];

  // Several rules may know one value, and the first names it best.
  const found = new Map<string, Sighting>();
  for (const window of windowsOf(content)) {
    for (const sighting of sightingsIn(names, window, shapes)) {
      const key = `${sighting.line} ${sighting.sha256}`;
      if (!found.has(key)) found.set(key, sighting);
    }
  }
  const lineOf = ({ line }: Sighting): number => line ?? Number.MAX_SAFE_INTEGER;
  return [...found.values()].sort((a, b) => lineOf(a) - lineOf(b));
}
