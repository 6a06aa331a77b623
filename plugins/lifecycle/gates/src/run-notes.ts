/** What one checkout remembers of an Op's runs. Losing it costs at most a new approval. */
import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Repository } from "chant-host/plugin";
import { produce } from "../../shared/produce.ts";

/** The state of each thing, by its path or by a name in words. */
export type States = Readonly<Record<string, string>>;

export interface Written {
  /** What a person had made of the file, or null if it was as at HEAD. */
  readonly before: string | null;
  /** Null if the run removed it, or made it as at HEAD. */
  readonly after: string | null;
}

export interface RunNotes {
  readonly version: 1;
  /** By path from the git root. */
  readonly written: Readonly<Record<string, Written>>;
  /** What base did not have when those were written. */
  readonly writtenFrom: { readonly files: States; readonly steps: string | null };
  /** The files that runs have changed before a gate, from the last success on. */
  readonly rewritten: readonly string[];
  /** By gate, the digest that it last came to, and what went into that. */
  readonly asked: Readonly<Record<string, { readonly digest: string; readonly parts: States }>>;
}

const EMPTY: RunNotes = {
  version: 1,
  written: {},
  writtenFrom: { files: {}, steps: null },
  rewritten: [],
  asked: {},
};

export async function notesFile(repository: Repository, dir: string, op: string): Promise<string> {
  const gitDir = (await repository.run(["rev-parse", "--absolute-git-dir"])).replace(/\n$/, "");
  const name = createHash("sha256").update(`${dir}\n${op}`).digest("hex");
  return join(gitDir, "chant/runs", `${name}.json`);
}

export async function readNotes(file: string): Promise<RunNotes> {
  try {
    const notes = JSON.parse(await readFile(file, "utf8")) as Partial<RunNotes>;
    return notes.version === EMPTY.version ? { ...EMPTY, ...notes } : EMPTY;
  } catch {
    return EMPTY;
  }
}

export function writeNotes(file: string, notes: RunNotes): Promise<void> {
  return produce(file, (temporary) => writeFile(temporary, JSON.stringify(notes)));
}
