import { watch } from "node:fs";
import type { FSWatcher } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { isChantError } from "chant-host/plugin";
import type { CommandCall } from "chant-host/plugin";

/** An editor's save is several events. */
const SETTLE_MS = 50;
const SOURCE_OR_DIRECTORY = /\.([cm]?[jt]s|tsx|json)$|^[^.]*$/;

export interface Watched {
  /** Absolute paths, each watched without what is below it. It is asked again after every round. */
  directories(): Iterable<string>;
  /** One round, which prints its own result. */
  work(): Promise<void>;
}

function watchAll(directories: Iterable<string>, onChange: () => void): FSWatcher[] {
  return [...new Set(directories)].flatMap((directory) => {
    try {
      const watcher = watch(directory, (_event, name) => SOURCE_OR_DIRECTORY.test(name ?? "") && onChange());
      return [watcher.on("error", onChange)];
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
      throw error;
    }
  });
}

/** Works now and after each change, until interrupted. A user's error is shown, and the watch goes on. */
export async function watchSources(
  { terminal, signal }: CommandCall<object>,
  watched: Watched,
): Promise<void> {
  while (!signal.aborted) {
    let wake!: () => void;
    const woken = new Promise<void>((resolve) => (wake = resolve));
    const watchers = watchAll(watched.directories(), wake);
    signal.addEventListener("abort", wake);
    try {
      await watched.work().catch((error: unknown) => {
        if (!isChantError(error)) throw error;
        const { location } = error;
        terminal.note(
          `${location ? `${location.file}:${location.line}:${location.column}: ` : ""}${error.message}`,
        );
      });
      terminal.note("Watching for changes.");
      await woken;
      await setTimeout(SETTLE_MS);
    } finally {
      signal.removeEventListener("abort", wake);
      for (const watcher of watchers) watcher.close();
    }
  }
}
