import type { History } from "./git.ts";

/** Each commit's parents. A parent comes before its children. */
export type Ancestry = ReadonlyMap<string, readonly string[]>;

/** Whether a commit is the marked one, or descends from it. Dates play no part. */
export type Descent = (sha: string, mark: string | undefined) => boolean;

const WORD = 32;

/** A revision that starts with `^` is left out, with its own history. */
export function readAncestry({ repository, rev }: History, revisions = [rev]): Promise<Ancestry> {
  return repository.walk(revisions, { flags: ["--topo-order", "--reverse"] });
}

/** One pass gives each commit a bit for each mark behind it. Most commits share their parent's bits. */
export function descentFrom(ancestry: Ancestry, marks: readonly string[]): Descent {
  const positions = new Map([...new Set(marks)].map((sha, position) => [sha, position]));
  const none = new Uint32Array(Math.ceil(positions.size / WORD));
  const behind = new Map<string, Uint32Array>();
  for (const [sha, parents] of ancestry) {
    const [first = none, ...others] = parents.map((parent) => behind.get(parent) ?? none);
    const position = positions.get(sha);
    const bits = position === undefined && others.every((other) => other === first) ? first : first.slice();
    const add = (word: number, index: number): number => (bits[index] = (bits[index] ?? 0) | word);
    for (const other of others) other.forEach(add);
    if (position !== undefined) add(1 << (position % WORD), Math.floor(position / WORD));
    behind.set(sha, bits);
  }
  return (sha, mark) => {
    const position = positions.get(mark ?? "");
    if (position === undefined) return false;
    return ((behind.get(sha)?.[Math.floor(position / WORD)] ?? 0) & (1 << (position % WORD))) !== 0;
  };
}
