import { SourceText } from "../source-text.ts";
import { assignmentsIn } from "./assignments.ts";
import { SHAPES } from "./shapes.ts";
import type { Shape } from "./shapes.ts";
import { isSecret } from "./values.ts";

const PROSE = /\.(?:md|markdown|mdx|txt|html?|rst)$/i;
const PROGRAM =
  /\.(?:[cm]?[jt]sx?|jsonc?|json5|map|flow|coffee|vue|svelte|astro|pyi?|rb|go|rs|java|kts?|scala|cs|c|h|cc|[ch]pp|swift|php|dart|lua|exs?|pl|tf|hcl|toml|nix|proto|graphql|gql|sql)$/i;
const TEST = /[._](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+$/;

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
    for (const { 0: found, index } of text.matchAll(pattern)) {
      if (found !== "" && !except?.test(found)) yield { offset: index, what };
    }
  }
}

function* assignmentHits(path: string, text: string): Generator<Hit> {
  if (PROSE.test(path)) return;
  const isProgram = PROGRAM.test(path);
  const isTest = isProgram && TEST.test(path);
  for (const assignment of assignmentsIn(text, isProgram)) {
    if (!isSecret(isTest ? { ...assignment, loose: true } : assignment)) continue;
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
    ...assignmentHits(path, text),
  ]);
}
