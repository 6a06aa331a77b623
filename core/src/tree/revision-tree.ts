import { posix, resolve } from "node:path";
import type { EntryType, ReadOptions, Repository, Tree, TreeEntry } from "chant-host/plugin";
import { Listing } from "./listing.ts";
import type { Node } from "./listing.ts";
import { decode, refuseIfTooLarge, unreadable } from "./reading.ts";

interface Revision {
  readonly repository: Repository;
  readonly commit: string;
  readonly listing: Listing;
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
    const node = this.#find(path);
    const children = node ? [...this.#revision.listing.childrenOf(node).values()] : [];
    return children.map(({ name, type }) => ({ name, type }));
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
    return this.#revision.listing.find(this.#fromGitRoot(path));
  }

  #fromGitRoot(path: string): string {
    // The final "." drops a trailing slash.
    return posix.join(this.#prefix, path, ".");
  }
}

export async function openRevisionTree(repository: Repository, commit: string): Promise<Tree> {
  const listing = await repository.run(["ls-tree", "-r", "-t", "-z", "--full-tree", commit]);
  return new RevisionTree({ repository, commit, listing: new Listing(listing) }, ".");
}
