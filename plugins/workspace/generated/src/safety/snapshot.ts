import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Repository } from "chant-host/plugin";
import { isWithin, leadsOutside, pathFrom } from "chant-host/plugin-kit";
import { ignoredPaths, ONLY_FILTERED } from "chant-host/plugin-kit/git";
import { Backup } from "./backup.ts";
import { copy, pruneEmpty, statOf } from "./files.ts";

const LIST_CHANGES = ["ls-files", "-z", "-v", "--modified", "--others", "--exclude-standard"];
const LIST_FILTERED = ["ls-files", "-z", "-v", "--", ...ONLY_FILTERED];

/** A checkout, and where in its git directory the backups go. */
export interface Site {
  readonly repository: Repository;
  readonly gitDir: string;
  readonly store: string;
}

interface Change {
  /** From the git root. */
  readonly path: string;
  /** Where its earlier state comes from. */
  readonly origin: "nowhere" | "index" | "backup";
}

interface Outcome {
  /** The files whose changes stand, from the git root. */
  readonly changed: readonly string[];
  /** The backup's directory, if it still holds anything. */
  readonly kept: string | null;
}

/** Git's lines of a tag, a space and a path. */
function parseListing(listing: string): { tag: string; path: string }[] {
  return listing
    .split("\0")
    .filter(Boolean)
    .map((line) => ({
      tag: line.slice(0, line.indexOf(" ")),
      path: line.slice(line.indexOf(" ") + 1).replace(/\/$/, ""),
    }));
}

/** A generator writes through a link, so it is the file behind it that needs saving. */
function realPathsFrom(root: string, files: readonly string[]): string[] {
  return files
    .map((file) =>
      existsSync(file) ? pathFrom(realpathSync(root), realpathSync(file)) : pathFrom(root, file),
    )
    .filter((path) => !leadsOutside(path));
}

/** The working tree before a generator runs. Git's index holds the clean files, and a backup the rest. */
export class Snapshot {
  readonly #repository: Repository;
  readonly #backup: Backup;
  readonly #ignored: readonly string[];
  readonly #committed: ReadonlySet<string>;

  private constructor(repository: Repository, backup: Backup, ignored: string[], committed: Set<string>) {
    this.#repository = repository;
    this.#backup = backup;
    this.#ignored = ignored;
    this.#committed = committed;
  }

  /** Both lists hold absolute paths, which are saved even if git ignores them. `own` are saved even if git has them. */
  static async take(
    { repository, gitDir, store }: Site,
    own: readonly string[],
    others: readonly string[],
  ): Promise<Snapshot> {
    const { root } = repository;
    const [listing, filtered, ignored] = await Promise.all([
      repository.run([...LIST_CHANGES, "--cached"]),
      repository.run(LIST_FILTERED),
      ignoredPaths(repository),
    ]);
    const listed = parseListing(listing);
    // Besides changed and untracked files, this takes in those that git was told not to look at.
    const unsafe = new Set(
      [...listed.filter(({ tag }) => tag !== "H"), ...parseListing(filtered)].map(({ path }) => path),
    );
    const committed = new Set(listed.map(({ path }) => path).filter((path) => !unsafe.has(path)));
    const declared = [...own, ...others.filter((file) => !committed.has(pathFrom(root, file)))];

    const all = [...new Set([...unsafe, ...realPathsFrom(root, declared)])];
    const directories = new Set(all.filter((path) => statOf(join(root, path))?.isDirectory()));
    const backup = Backup.take(
      root,
      store,
      all.filter((path) => !directories.has(path)),
    );
    if (existsSync(join(gitDir, "index"))) copy(join(gitDir, "index"), join(backup.dir, "index"));
    return new Snapshot(repository, backup, [...ignored, ...directories], committed);
  }

  /** The absolute paths of what has changed since. */
  async changedFiles(): Promise<string[]> {
    return (await this.#changes()).map(({ path }) => join(this.#repository.root, path));
  }

  /** Undoes every change. What stood there is kept, except for the `expected` files. */
  async restore(expected: readonly string[]): Promise<Outcome> {
    await this.#undo(await this.#changes());
    return { changed: [], kept: this.#backup.close([], realPathsFrom(this.#repository.root, expected)) };
  }

  /** Lets the changes stand, except to `guarded` files, and keeps the uncommitted content that they replaced. */
  async accept(guarded: readonly string[]): Promise<Outcome> {
    const changes = await this.#changes();
    const refused = new Set(realPathsFrom(this.#repository.root, guarded));
    await this.#undo(changes.filter(({ path }) => refused.has(path)));
    const changed = changes.map(({ path }) => path).filter((path) => !refused.has(path));
    const uncommitted = changed.filter((path) => !this.#committed.has(path));
    return { changed: changed.sort(), kept: this.#backup.close(uncommitted) };
  }

  /** It compares with a copy of the index, so a generator that stages its output hides nothing. */
  #git(args: readonly string[], input?: string): Promise<string> {
    return this.#repository.run(args, { input, env: { GIT_INDEX_FILE: join(this.#backup.dir, "index") } });
  }

  /** New files come first, since one may stand where a directory was. */
  async #changes(): Promise<Change[]> {
    const saved = new Set(this.#backup.paths);
    const listed = parseListing(await this.#git(LIST_CHANGES)).filter(
      ({ path }) => !saved.has(path) && !existsSync(join(this.#repository.root, path, ".git")),
    );
    // What git ignored before is not new, whatever the generator did to .gitignore.
    const added = listed.filter(
      ({ tag, path }) => tag === "?" && !this.#ignored.some((dir) => isWithin(path, dir)),
    );
    const modified = listed.filter(({ path }) => this.#committed.has(path));
    const overwritten = [...saved].filter((path) => this.#backup.differs(path));
    return [
      ...added.map(({ path }): Change => ({ path, origin: "nowhere" })),
      ...modified.map(({ path }): Change => ({ path, origin: "index" })),
      ...overwritten.map((path): Change => ({ path, origin: "backup" })),
    ];
  }

  async #undo(changes: readonly Change[]): Promise<void> {
    const started = statOf(this.#backup.dir)?.birthtimeMs || Infinity;
    const isNew = (dir: string): boolean => (statOf(dir)?.birthtimeMs ?? 0) >= started;
    for (const { path, origin } of changes) {
      this.#backup.putBack(path);
      if (origin === "nowhere") pruneEmpty(dirname(join(this.#repository.root, path)), isNew);
    }
    const clean = changes.filter(({ origin }) => origin === "index").map(({ path }) => `${path}\0`);
    if (clean.length > 0) await this.#git(["checkout-index", "--force", "-z", "--stdin"], clean.join(""));
  }
}
