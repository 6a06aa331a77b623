import { posix, resolve } from "node:path";
import type { EntryType, ReadOptions, Repository, Tree, TreeEntry } from "chant-host/plugin";
import { decode, refuseIfTooLarge, unreadable } from "./reading.ts";

interface Node extends TreeEntry {
  readonly objectId: string;
  readonly children: Node[];
}

interface Revision {
  readonly repository: Repository;
  readonly commit: string;
  /** By path from the git root. */
  readonly nodes: ReadonlyMap<string, Node>;
}

/** A submodule is a directory whose files this repository doesn't hold. */
const TYPE_BY_MODE: Readonly<Record<string, EntryType>> = {
  "040000": "directory",
  "160000": "directory",
  "120000": "symlink",
};

/** Reads `git ls-tree -r -t -z`, which lists a directory before its content. */
function indexListing(listing: string): Map<string, Node> {
  const nodes = new Map<string, Node>([[".", { name: ".", type: "directory", objectId: "", children: [] }]]);
  for (const line of listing.split("\0")) {
    if (line === "") continue;
    const tab = line.indexOf("\t");
    const path = line.slice(tab + 1);
    const slash = path.lastIndexOf("/");
    const node: Node = {
      name: path.slice(slash + 1),
      type: TYPE_BY_MODE[line.slice(0, 6)] ?? "file",
      objectId: line.slice(line.lastIndexOf(" ", tab) + 1, tab),
      children: [],
    };
    nodes.set(path, node);
    nodes.get(slash < 0 ? "." : path.slice(0, slash))?.children.push(node);
  }
  return nodes;
}

class RevisionTree implements Tree {
  readonly root: string;
  readonly commit: string;
  readonly #revision: Revision;
  readonly #prefix: string;

  constructor(revision: Revision, prefix: string) {
    this.root = resolve(revision.repository.root, prefix);
    this.commit = revision.commit;
    this.#revision = revision;
    this.#prefix = prefix;
    Object.freeze(this);
  }

  typeOf(path: string): EntryType | null {
    return this.#find(path)?.type ?? null;
  }

  list(path: string): readonly TreeEntry[] {
    return this.#find(path)?.children.map(({ name, type }) => ({ name, type })) ?? [];
  }

  async readBytes(path: string, options?: ReadOptions): Promise<Buffer | null> {
    const node = this.#find(path);
    if (!node) return null;
    if (node.type !== "file") throw unreadable(path, `it is a ${node.type} at ${this.commit.slice(0, 12)}`);
    const object = await this.#revision.repository.readObject(node.objectId);
    if (!object) throw unreadable(path, `this clone lacks the object ${node.objectId}`);
    refuseIfTooLarge(path, object.content.length, options);
    return object.content;
  }

  async readText(path: string, options?: ReadOptions): Promise<string | null> {
    return decode(path, await this.readBytes(path, options));
  }

  subtree(path: string): Tree {
    return new RevisionTree(this.#revision, this.#fromGitRoot(path));
  }

  #find(path: string): Node | undefined {
    return this.#revision.nodes.get(this.#fromGitRoot(path));
  }

  #fromGitRoot(path: string): string {
    // The final "." drops a trailing slash.
    return posix.join(this.#prefix, path, ".");
  }
}

export async function openRevisionTree(repository: Repository, commit: string): Promise<Tree> {
  const listing = await repository.run(["ls-tree", "-r", "-t", "-z", "--full-tree", commit]);
  return new RevisionTree({ repository, commit, nodes: indexListing(listing) }, ".");
}
