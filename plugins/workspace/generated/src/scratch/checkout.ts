import type { Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { namesIn, stampOf, statOf } from "../safety/files.ts";
import { ChangeWatcher } from "./changes.ts";

function stateOf(stats: Stats | null): string | undefined {
  return stats?.isDirectory() ? "directory" : stampOf(stats);
}

/** With no sandbox, a generator can get past the copy. This tells what changed in the checkout itself. */
export class CheckoutWatch {
  readonly #root: string;
  readonly #states = new Map<string, string | undefined>();
  readonly #directories = new Set<string>();
  readonly #watcher = new ChangeWatcher();

  constructor(root: string) {
    this.#root = root;
  }

  /** Parents come first. What lies below a directory that was not added is passed over. */
  add(path: string, stats: Stats): void {
    const isReached = path === this.#root || this.#directories.has(dirname(path));
    if (!isReached || basename(path) === ".git") return;
    this.#states.set(path, stateOf(stats));
    if (!stats.isDirectory()) return;
    this.#directories.add(path);
    this.#watcher.add(path, path);
  }

  /** The paths that were changed or removed since they were added, and new ones. */
  async take(): Promise<string[]> {
    const suspects = new Set((await this.#watcher.take()) ?? this.#everyPath());
    return [...suspects].filter((path) => {
      const [earlier, state] = [this.#states.get(path), stateOf(statOf(path))];
      this.#states.set(path, state);
      return state !== earlier;
    });
  }

  close(): void {
    this.#watcher.close();
  }

  #everyPath(): string[] {
    const entries = [...this.#directories].flatMap((dir) => namesIn(dir).map((name) => join(dir, name)));
    return [...this.#states.keys(), ...entries];
  }
}
