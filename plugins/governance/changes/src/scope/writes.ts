import { posix } from "node:path";
import type { GitHistory } from "chant-host/contracts/history";
import type { PathWrite } from "chant-host/contracts/write-scope";
import type { Change } from "chant-host/plugin-kit/git";
import type { Commit } from "../git/log.ts";

const CHANGES: Readonly<Record<string, PathWrite["change"]>> = { A: "added", D: "deleted" };

/** The modes of regular files start so. */
const REGULAR = "100";

/** Turns a path from the git root into one from the workspace root. */
export function pathsFrom(root: string): (path: string) => string {
  if (root === ".") return (path) => path;
  return (path) =>
    path.startsWith(`${root}/`) ? path.slice(root.length + 1) : posix.relative(`/${root}`, `/${path}`);
}

/** A commit's change to one path. Its objects are read only if a rule asks. */
export class CommitWrite implements PathWrite {
  readonly path: string;
  readonly change: PathWrite["change"];
  readonly isLink: boolean;
  readonly #repository: GitHistory;
  readonly #commit: Commit;
  readonly #touch: Change;

  constructor(repository: GitHistory, commit: Commit, touch: Change, path: string) {
    this.#repository = repository;
    this.#commit = commit;
    this.#touch = touch;
    this.path = path;
    this.change = CHANGES[touch.status] ?? "modified";
    this.isLink = this.change !== "deleted" && !touch.after.mode.startsWith(REGULAR);
  }

  get changesMode(): boolean {
    return this.change === "modified" && this.#touch.before.mode !== this.#touch.after.mode;
  }

  content(): Promise<Buffer | null> {
    return this.#read(this.#touch.after.id);
  }

  async previous(): Promise<Buffer | null> {
    const { mode, id } = this.#touch.before;
    // A merge's own "before" is a file that git made up and has thrown away.
    return mode.startsWith(REGULAR) ? this.#read(id) : null;
  }

  async merged(): Promise<Buffer[]> {
    const { parents } = this.#commit;
    if (parents.length < 2) return [];
    const versions = await Promise.all(parents.map((parent) => this.#read(`${parent}:${this.#touch.path}`)));
    return versions.filter((version) => version !== null);
  }

  async ancestor(): Promise<Buffer | null> {
    const { parents } = this.#commit;
    if (parents.length !== 2) return null;
    const base = await this.#repository.commonAncestor(...parents);
    return base === null ? null : this.#read(`${base}:${this.#touch.path}`);
  }

  async #read(name: string): Promise<Buffer | null> {
    return (await this.#repository.readObject(name))?.content ?? null;
  }
}
