import { posix } from "node:path";
import { ChantError, isChantError } from "chant-host/plugin";
import type { EntryType, Plugin, ReadOptions, Repository, Tree, TreeEntry } from "chant-host/plugin";
import { isWithin, joinPath, leadsOutside, pathFrom } from "chant-host/plugin-kit";
import { lfsObjectFile, lfsPointerIn } from "chant-host/plugin-kit/git";
import { surveyOf } from "./survey.ts";
import type { Part, Survey } from "./survey.ts";

/** As many as Linux follows. */
const MAX_LINKS = 40;

export const INCOMPLETE = "revision-incomplete";

function lacking(file: string, why: string, remedy: string): ChantError {
  return new ChantError(INCOMPLETE, `${file} ${why}`, { location: { file, line: 1, column: 1 }, remedy });
}

export function strayLink(file: string): ChantError {
  return lacking(file, "is a link to nothing in the repository", "Commit the file in its place.");
}

function subtreeOf(tree: Tree, dir: string): Tree {
  return {
    root: posix.resolve(tree.root, dir),
    commit: tree.commit,
    typeOf: (path) => tree.typeOf(posix.join(dir, path)),
    list: (path) => tree.list(posix.join(dir, path)),
    readBytes: (path, options) => tree.readBytes(posix.join(dir, path), options),
    readText: (path, options) => tree.readText(posix.join(dir, path), options),
    subtree: (path) => subtreeOf(tree, posix.join(dir, path)),
  };
}

/**
 * A revision as a checkout would hold it. The working tree's ignored files show in it too, as they would stay through
 * a checkout. So whatever looks for one finds it, and then fails to read it, rather than going on without.
 */
export class Checkout implements Tree {
  readonly root: string;
  readonly commit: string;
  readonly parts: readonly Part[];
  /** The paths whose ignored or filtered files are taken from the working tree. */
  readonly passed: readonly string[];
  /** The working tree. */
  readonly disk: Tree;
  readonly #survey: Survey;

  constructor(disk: Tree, commit: string, survey: Survey, passed: readonly string[]) {
    this.root = disk.root;
    this.commit = commit;
    this.parts = survey.parts;
    this.passed = passed;
    this.#survey = survey;
    this.disk = disk;
  }

  typeOf(path: string): EntryType | null {
    const real = this.#follow(path);
    return this.#heldType(real) ?? (this.#isIgnored(real) ? this.disk.typeOf(real) : null);
  }

  list(path: string): readonly TreeEntry[] {
    const real = this.#follow(path);
    const [{ tree }, inner] = this.#partOf(real);
    const held = tree.list(inner);
    const names = new Set(held.map(({ name }) => name));
    const others = this.disk.list(real).filter(({ name }) => !names.has(name));
    return [...held, ...others.filter(({ name }) => this.#isIgnored(joinPath(real, name)))];
  }

  readBytes(path: string, options?: ReadOptions): Promise<Buffer | null> {
    return this.#read(path, (tree, inner) => tree.readBytes(inner, options));
  }

  readText(path: string, options?: ReadOptions): Promise<string | null> {
    return this.#read(path, (tree, inner) => tree.readText(inner, options));
  }

  subtree(path: string): Tree {
    return subtreeOf(this, path);
  }

  /** Whether it shows here only because the working tree has it. */
  isUnversioned(path: string): boolean {
    return this.#isIgnored(path) && this.#heldType(path) === null;
  }

  /** Whether every commit is sure to lack it. A directory that was only emptied may be what a change removes. */
  isNeverKept(path: string): boolean {
    return this.isUnversioned(path) && !this.#survey.leftovers.has(path);
  }

  /** The absolute path of what a checkout would hold here, or null if git's own object is right. Fails if neither is. */
  async substituteFor(path: string): Promise<string | null> {
    const real = this.#follow(path);
    if (this.isUnversioned(real))
      return this.disk.typeOf(real) && this.#passedCopy(real, "is not kept by git, so no revision has it");
    if (this.#heldType(real) !== "file") return null;
    const filter = this.#survey.filters.get(real);
    if (filter) return this.#passedCopy(real, `needs the filter "${filter}", which no revision may run`);

    const [{ repository, commit, tree, dir }, inner] = this.#partOf(real);
    const blob = await tree.readBytes(inner, { maxBytes: Infinity });
    const pointer = blob && lfsPointerIn(blob);
    if (!pointer) return null;
    if (pointer.isEncoded)
      return this.#passedCopy(real, "needs an extension of Git LFS, which no revision may run");
    const file = await lfsObjectFile(repository, pointer);
    if (file) return file;
    const remedy = `Run \`git -C ${dir} lfs fetch origin ${commit}\` at the repository's root.`;
    throw lacking(real, "is in Git LFS, and this clone lacks its content", remedy);
  }

  #passedCopy(path: string, why: string): string {
    const isPassed = this.passed.some((passed) => isWithin(path, passed));
    if (isPassed && this.disk.typeOf(path)) return posix.join(this.root, path);
    throw lacking(path, why, "If both sides may have the working tree's, name it with --pass-file.");
  }

  async #read<Content>(path: string, read: (tree: Tree, path: string) => Promise<Content>): Promise<Content> {
    const substitute = await this.substituteFor(path);
    const [{ tree }, inner] = this.#partOf(this.#follow(path));
    try {
      return await (substitute ? read(this.disk, pathFrom(this.root, substitute)) : read(tree, inner));
    } catch (error) {
      if (!isChantError(error)) throw error;
      const location = { file: path, line: 1, column: 1 };
      throw new ChantError(error.code, error.message, { location, remedy: error.remedy ?? undefined });
    }
  }

  /** The path without links. */
  #follow(path: string): string {
    const { links, absentSubmodules } = this.#survey;
    const names = path.split("/");
    const followed: string[] = [];
    let real = ".";
    for (let name = names.shift(); name !== undefined; name = names.shift()) {
      const next = posix.join(real, name);
      const commit = absentSubmodules.get(next);
      if (commit !== undefined) {
        const why = `is a submodule, and this clone lacks its commit ${commit.slice(0, 12)}`;
        throw lacking(
          next,
          why,
          "Run `git submodule update --init --recursive`, and fetch that commit there.",
        );
      }
      const target = links.get(next);
      if (target === undefined) real = next;
      else {
        followed.push(next);
        names.unshift(...target.split("/"));
      }
      const isAstray = target?.startsWith("/") || leadsOutside(real) || followed.length > MAX_LINKS;
      if (isAstray && followed[0] !== undefined) throw strayLink(followed[0]);
    }
    return real;
  }

  /** The innermost repository that holds a path, and the path there. */
  #partOf(path: string): [Part, string] {
    const part = this.parts.findLast(({ dir }) => isWithin(path, dir)) as Part;
    return [part, part.dir === "." ? path : path.slice(part.dir.length + 1) || "."];
  }

  #heldType(path: string): EntryType | null {
    const [{ tree }, inner] = this.#partOf(path);
    return tree.typeOf(inner);
  }

  #isIgnored(path: string): boolean {
    const parent = posix.dirname(path);
    return this.#survey.ignored.has(path) || (parent !== path && this.#isIgnored(parent));
  }
}

export async function openCheckout(
  plugin: Plugin,
  repository: Repository,
  revision: string,
  passed: readonly string[],
): Promise<Checkout> {
  const commit = await repository.resolve(revision);
  const survey = await surveyOf(plugin.git, repository, commit);
  return new Checkout(plugin.workspaces.treeAt(repository.root), commit, survey, passed);
}
