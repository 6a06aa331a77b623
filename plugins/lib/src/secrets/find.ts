import { assignmentsIn } from "./assignments.ts";
import { SHAPES } from "./shapes.ts";
import type { Shape } from "./shapes.ts";
import { isSecret } from "./values.ts";

const PROSE = /\.(?:md|markdown|mdx|txt|html?|rst)$/i;
const PROGRAM =
  /\.(?:[cm]?[jt]sx?|jsonc?|json5|map|flow|coffee|vue|svelte|astro|pyi?|rb|go|rs|java|kts?|scala|cs|c|h|cc|[ch]pp|swift|php|dart|lua|exs?|pl|tf|hcl|toml|nix|proto|graphql|gql|sql)$/i;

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

function* assignmentHits(text: string, isProgram: boolean): Generator<Hit> {
  for (const assignment of assignmentsIn(text, isProgram)) {
    // The name is left out too, since a secret can be part of one.
    if (isSecret(assignment)) yield { offset: assignment.offset, what: "a literal value for a credential" };
  }
}

/** One sighting for each line, in order. Of two hits on a line, the earlier in the list wins. */
function locate(text: string, hits: readonly Hit[]): Sighting[] {
  const ranked = hits.map((hit, rank) => ({ ...hit, rank })).sort((a, b) => a.offset - b.offset);
  const byLine = new Map<number, Sighting & { rank: number }>();
  let line = 1;
  let start = 0;
  let end = text.indexOf("\n");
  for (const { offset, what, rank } of ranked) {
    while (end >= 0 && end < offset) {
      line += 1;
      start = end + 1;
      end = text.indexOf("\n", start);
    }
    if (rank < (byLine.get(line)?.rank ?? Infinity))
      byLine.set(line, { line, column: offset - start + 1, what, rank });
  }
  return [...byLine.values()].map(({ line, column, what }) => ({ line, column, what }));
}

/** The literal secrets in a file. It reads text and no syntax, so comments and broken files are covered too. */
export function findSecrets(path: string, content: Buffer, moreShapes: readonly Shape[] = []): Sighting[] {
  if (content.includes(0)) return [];
  const text = content.toString().replace(/^\uFEFF/, "");
  const assigned = PROSE.test(path) ? [] : assignmentHits(text, PROGRAM.test(path));
  return locate(text, [...shapeHits(text, [...SHAPES, ...moreShapes]), ...assigned]);
}
