/** Sources that run read the disk, so those of a revision run in a copy of that revision. */
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  unlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import type { Repository } from "chant-host/plugin";
import { isWithin, pathFrom, realPathOf } from "chant-host/plugin-kit";
import { withScratchIndex } from "chant-host/plugin-kit/git";
import { strayLink } from "../revision/checkout.ts";
import { filterSettings } from "../revision/survey.ts";
import type { Part } from "../revision/survey.ts";

/** A revision could choose a filter that decrypts the user's secrets for it, or that fetches from a host it names. */
async function withoutFilters(repository: Repository): Promise<string[]> {
  return (await filterSettings(repository)).flatMap((key) => ["-c", `${key}=`]);
}

function makeScratch(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), "chant-revision-")));
}

/** The copy lies at the checkout's own absolute path below a scratch directory, so its names and depth are the same. */
export class RevisionCopy {
  #scratch = makeScratch();
  readonly #repository: Repository;

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  /** Where an absolute path of the working tree lies in the copy. */
  pathOf(path: string): string {
    return join(this.#scratch, path);
  }

  /** Makes the paths in a text those that a checkout of the revision would have given. */
  restorePaths(text: string): string {
    return text.replaceAll(this.#scratch, "").replaceAll(pathToFileURL(this.#scratch).pathname, "");
  }

  /** Takes the repository, and then its submodules. */
  async checkOut(parts: readonly Pick<Part, "repository" | "commit">[]): Promise<void> {
    for (const { repository, commit } of parts) {
      const root = this.pathOf(repository.root);
      // Where names ignore case, a link could stand in the way to a submodule.
      if (realPathOf(root) !== root) throw strayLink(pathFrom(this.#repository.root, repository.root));
      mkdirSync(root, { recursive: true });
      await withScratchIndex(repository, async (index) => {
        await index.run(["read-tree", "--no-sparse-checkout", commit]);
        await index.run([
          ...(await withoutFilters(repository)),
          "checkout-index",
          "--all",
          `--prefix=${root}/`,
        ]);
      });
    }
    this.#removeLinksOut(this.pathOf(this.#repository.root));
  }

  /** Puts a file or directory at a path of the copy. */
  replace(path: string, source: string): void {
    rmSync(path, { force: true });
    cpSync(source, path, { recursive: true, dereference: true });
  }

  /** Shows what a node_modules holds. A package that is linked from the repository is the revision's own. */
  linkPackages(directory: string): void {
    mkdirSync(this.pathOf(directory), { recursive: true });
    for (const name of readdirSync(directory)) {
      const path = join(directory, name);
      if (!existsSync(path)) continue;
      const real = realpathSync(path);
      const isOwn = isWithin(real, this.#repository.root) && !real.includes("/node_modules/");
      if (name.startsWith("@")) this.linkPackages(path);
      else if (!existsSync(this.pathOf(path)))
        symlinkSync(isOwn ? relative(directory, real) : real, this.pathOf(path));
    }
  }

  /** Runs `work` while the copy lies at a path of another name, length and depth. */
  async elsewhere<Result>(work: () => Promise<Result>): Promise<Result> {
    const [home, away] = [this.#scratch, makeScratch()];
    this.#scratch = join(away, "moved");
    renameSync(home, this.#scratch);
    try {
      return await work();
    } finally {
      renameSync(this.#scratch, home);
      this.#scratch = home;
      rmSync(away, { recursive: true });
    }
  }

  remove(): void {
    rmSync(this.#scratch, { recursive: true, force: true });
  }

  /** A committed link could lead back into the working tree. */
  #removeLinksOut(directory: string): void {
    for (const entry of readdirSync(directory, { withFileTypes: true })) {
      const path = join(directory, entry.name);
      if (entry.isDirectory()) this.#removeLinksOut(path);
      if (entry.isSymbolicLink() && !(existsSync(path) && isWithin(realpathSync(path), this.#scratch)))
        unlinkSync(path);
    }
  }
}
