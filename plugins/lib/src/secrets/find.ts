import { SourceText } from "../source-text.ts";
import { assignmentsIn } from "./assignments.ts";
import { PROGRAM, PROSE, TEST } from "./file-types.ts";
import { loginPasswordsIn } from "./logins.ts";
import { SHAPES } from "./shapes.ts";
import type { Shape } from "./shapes.ts";
import { urlPasswordsIn } from "./urls.ts";
import { isSecret } from "./values.ts";

/** Where a secret stands, and what it is. It holds none of the value. */
export interface Sighting {
  readonly line: number;
  readonly column: number;
  readonly what: string;
}

interface Hit {
  readonly offset: number;
  readonly what: string;
}

function* shapeHits(text: string, shapes: readonly Shape[]): Generator<Hit> {
  for (const { what, pattern, except } of shapes) {
    // `matchAll` copies the pattern, which costs more than searching a small file.
    if (text.search(pattern) < 0) continue;
    for (const { 0: found, index } of text.matchAll(pattern)) {
      if (found !== "" && !except?.test(found)) yield { offset: index, what };
    }
  }
}

function* passwordHits(path: string, text: string): Generator<Hit> {
  const loose = PROSE.test(path) || TEST.test(path);
  for (const offset of urlPasswordsIn(text, loose)) yield { offset, what: "a password in a URL" };
  for (const offset of loginPasswordsIn(path, text, loose)) yield { offset, what: "the password of a login" };
}

function* assignmentHits(path: string, text: string): Generator<Hit> {
  if (PROSE.test(path)) return;
  const isProgram = PROGRAM.test(path);
  const isTest = isProgram && TEST.test(path);
  for (const assignment of assignmentsIn(text, isProgram)) {
    if (!isSecret({ ...assignment, loose: assignment.loose || isTest, setting: !isProgram })) continue;
    // The name is left out too, since a secret can be part of one.
    yield { offset: assignment.offset, what: "a literal value for a credential" };
  }
}

/** One sighting for each line, in order. Of two hits on a line, the earlier in the list wins. */
function locate(source: SourceText, hits: readonly Hit[]): Sighting[] {
  const byLine = new Map<number, Sighting>();
  for (const { offset, what } of hits) {
    const { line, column } = source.locate(offset);
    if (!byLine.has(line)) byLine.set(line, { line, column, what });
  }
  return [...byLine.values()].sort((a, b) => a.line - b.line);
}

/** The literal secrets in a file. It reads text and no syntax, so comments and broken files are covered too. */
export function findSecrets(path: string, content: Buffer, moreShapes: readonly Shape[] = []): Sighting[] {
  if (content.includes(0)) return [];
  const text = content.toString().replace(/^\uFEFF/, "");
  return locate(new SourceText(path, text), [
    ...shapeHits(text, [...SHAPES, ...moreShapes]),
    ...passwordHits(path, text),
    ...assignmentHits(path, text),
  ]);
}
