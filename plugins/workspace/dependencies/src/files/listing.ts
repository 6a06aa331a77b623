import { readlinkSync } from "node:fs";
import { join, posix } from "node:path";
import type { Plugin, Repository, Tree } from "chant-host/plugin";
import { joinPath, readManifestText } from "chant-host/plugin-kit";
import { GITLINK } from "chant-host/plugin-kit/git";

const SYMLINK = "120000";
/** A line of `ls-files -t --stage` or of `ls-tree`. An untracked file has only its mark. */
const ENTRY = /(?:\? |([A-Z] )?(\d{6}) (?:[a-z]+ )?(\w+)[ \d]*\t)([^\0]*)\0/g;
const ON_DISK = ["ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"];
const OUTSIDE_SPARSE_CHECKOUT = "S ";

/** The unignored files of a tree. */
export class Listing {
  readonly files: string[] = [];
  /** By the path of each symbolic link, where it leads. */
  readonly links = new Map<string, string>();
  readonly #submodules: string[] = [];
  /** The object ids of the files that a sparse checkout left out. */
  readonly #absent = new Map<string, string>();
  readonly #tree: Tree;
  readonly #repository: Repository | null;

  private constructor(tree: Tree, repository: Repository | null) {
    this.#tree = tree;
    this.#repository = repository;
  }

  static async of(plugin: Plugin, tree: Tree): Promise<Listing> {
    const repository = plugin.git.find(tree.root);
    const listing = new Listing(tree, repository);
    if (repository) await listing.#askGit(repository);
    else await import("./walk.ts").then(({ walk }) => walk(tree, listing.files));
    return listing;
  }

  /** Its files, and those of the checked-out submodules that pass the test. */
  async withSubmodules(plugin: Plugin, isWanted: (dir: string) => boolean): Promise<readonly string[]> {
    let files: readonly string[] = this.files;
    for (const dir of this.#tree.commit === null ? this.#submodules.filter(isWanted) : []) {
      if (this.#tree.typeOf(`${dir}/.git`) === null) continue;
      const inner = await Listing.of(plugin, this.#tree.subtree(dir));
      const paths = await inner.withSubmodules(plugin, (path) => isWanted(`${dir}/${path}`));
      files = files.concat(paths.map((path) => `${dir}/${path}`));
    }
    return files;
  }

  /** A manifest's text, or null if it was deleted. */
  readManifest(path: string): Promise<string | null> {
    const id = this.#absent.get(path);
    return id ? this.#readBlob(id) : readManifestText(this.#tree, this.links.get(path) ?? path);
  }

  async #askGit(repository: Repository): Promise<void> {
    const { commit } = this.#tree;
    const output = await repository.run(commit === null ? ON_DISK : ["ls-tree", "-r", "-z", commit]);
    const linkIds = new Map<string, string>();
    for (const entry of output.matchAll(ENTRY)) {
      const [mode, path] = [entry[2], entry[4] as string];
      if (mode === GITLINK || path.endsWith("/")) this.#submodules.push(path.replace(/\/$/, ""));
      // A file with a conflict is listed once for each side.
      else if (path !== this.files.at(-1)) this.files.push(path);
      if (mode === SYMLINK) linkIds.set(path, entry[3] as string);
      else if (entry[1] === OUTSIDE_SPARSE_CHECKOUT) this.#absent.set(path, entry[3] as string);
    }
    await Promise.all([...linkIds].map(([path, id]) => this.#addLink(path, id)));
  }

  async #addLink(path: string, id: string): Promise<void> {
    const target = this.#linkOnDisk(path) ?? (await this.#readBlob(id));
    if (target && !posix.isAbsolute(target))
      this.links.set(path, posix.normalize(joinPath(posix.dirname(path), `${target}/.`)));
  }

  #linkOnDisk(path: string): string | null {
    try {
      return this.#tree.commit === null ? readlinkSync(join(this.#tree.root, path)) : null;
    } catch {
      return null;
    }
  }

  async #readBlob(id: string): Promise<string | null> {
    const object = await this.#repository?.readObject(id);
    return object ? new TextDecoder().decode(object.content) : null;
  }
}
