/** Where a lexicon gives the output to the first of several things, a new one can take it from the one that had it. */
import { basename, dirname, join } from "node:path";
import { ChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { pathFrom } from "chant-host/plugin-kit";
import type { BuildDocument } from "../../contract.ts";

/** Below this, two texts are not versions of one thing. */
const ALIKE = 0.5;

/** The share of two texts' lines that both have. */
function likeness(one: string, other: string): number {
  const [first, second] = [new Set(one.split(/\r?\n/)), new Set(other.split(/\r?\n/))];
  const shared = [...first].filter((line) => second.has(line)).length;
  return shared / (first.size + second.size - shared);
}

/** Fails if what the output at `path` holds would now go to a new further file in `directory`. */
export async function refuseMove(
  { workspaces, cwd }: Plugin,
  path: string,
  directory: string,
  { output, files }: Pick<BuildDocument, "output" | "files">,
): Promise<void> {
  const beside = workspaces.treeAt(directory);
  const added = Object.entries(files).filter(([name]) => beside.typeOf(name) === null);
  const tree = workspaces.treeAt(dirname(path));
  if (added.length === 0 || tree.typeOf(basename(path)) !== "file") return;
  const earlier = await tree.readBytes(basename(path), { maxBytes: Infinity });

  const text = String(earlier);
  const toBeat = Math.max(ALIKE, likeness(text, output));
  const [heir] = added.find(([, content]) => likeness(text, content) > toBeat) ?? [];
  if (heir === undefined) return;
  const [from, to] = [pathFrom(cwd, path), pathFrom(cwd, join(directory, heir))];
  throw new ChantError("output-moved", `what ${from} holds would move to ${to}, and another take its place`, {
    location: { file: from, line: 1, column: 1 },
    remedy:
      "Name the new export so that it sorts later, or the old one after the file. To let it move, delete the file.",
  });
}
