import type { EntryType, TreeEntry } from "chant-host/plugin";

export interface Node extends TreeEntry {
  readonly objectId: string;
  /** How much of its descendants' paths leads up to their own part. */
  readonly prefixLength: number;
  /** The span of the listing that holds its descendants. */
  readonly start: number;
  readonly end: number;
  children?: ReadonlyMap<string, Node>;
}

/** A submodule is a directory whose files this repository doesn't hold. */
const TYPE_BY_MODE: Readonly<Record<string, EntryType>> = {
  "040000": "directory",
  "160000": "directory",
  "120000": "symlink",
};

/**
 * The output of `git ls-tree -r -t -z`, in which a directory is followed by all that it holds. Each
 * directory is indexed when it is first asked for, since most commands look into very few.
 */
export class Listing {
  readonly #text: string;
  readonly #root: Node;

  constructor(text: string) {
    this.#text = text;
    this.#root = { name: ".", type: "directory", objectId: "", prefixLength: 0, start: 0, end: text.length };
  }

  /** By a normalised path from the git root. */
  find(path: string): Node | undefined {
    let node: Node | undefined = this.#root;
    for (const name of path === "." ? [] : path.split("/")) node &&= this.childrenOf(node).get(name);
    return node;
  }

  childrenOf(directory: Node): ReadonlyMap<string, Node> {
    return (directory.children ??= this.#index(directory));
  }

  #index({ start, end, prefixLength }: Node): Map<string, Node> {
    const text = this.#text;
    const children = new Map<string, Node>();
    for (let line = start, next; line < end; line = next) {
      const tab = text.indexOf("\t", line);
      const after = text.indexOf("\0", tab) + 1;
      const name = text.slice(tab + 1 + prefixLength, after - 1);
      const type = TYPE_BY_MODE[text.slice(line, line + 6)] ?? "file";
      const objectId = text.slice(text.lastIndexOf(" ", tab) + 1, tab);
      next = type === "directory" ? this.#endOf(`${text.slice(tab + 1, after - 1)}/`, after, end) : after;
      const below = { prefixLength: prefixLength + name.length + 1, start: after, end: next };
      children.set(name, { name, type, objectId, ...below });
    }
    return children;
  }

  /** Where the lines end whose paths have a prefix, found by halving the span that they start. */
  #endOf(prefix: string, start: number, end: number): number {
    const text = this.#text;
    let [low, high] = [start, end];
    while (low < high) {
      const line = text.lastIndexOf("\0", ((low + high) >> 1) - 1) + 1;
      const path = text.indexOf("\t", line) + 1;
      if (text.startsWith(prefix, path)) low = text.indexOf("\0", path) + 1;
      else high = line;
    }
    return low;
  }
}
