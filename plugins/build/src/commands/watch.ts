import { existsSync, watch as watchDirectory } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { matchDirectories } from "@chant-host/lib/directory-glob";
import { isWithin, joinPath } from "@chant-host/lib/paths";
import { ChantError, isChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult, Terminal } from "chant-host/plugin";
import type { BuildDocument, BuildInput } from "../../contract.ts";
import { withFinalNewline } from "../project/format.ts";
import type { Place } from "../project/place.ts";
import { positionText } from "../project/problems.ts";
import { runBuild } from "../project/run.ts";

/** An editor's save is several events. */
const SETTLE_MS = 40;

/** Sources and JSON, and names without an extension, which may be directories. */
const RELEVANT = /\.(?:[cm]?[jt]sx?|jsonc?)$|^[^.]+$/;

/** Watches directories one by one, since a recursive watch would walk `node_modules`. */
class Changes {
  readonly #watched = new Set<string>();
  readonly #stop = new AbortController();
  readonly first: Promise<void>;
  #announce = (): void => undefined;

  constructor(
    readonly output: string | undefined,
    interrupt: AbortSignal,
  ) {
    this.first = new Promise((announce) => (this.#announce = announce));
    interrupt.addEventListener("abort", this.#announce, { signal: this.#stop.signal });
  }

  add(directories: Iterable<string>): void {
    for (const directory of directories) {
      if (this.#watched.has(directory) || !existsSync(directory)) continue;
      this.#watched.add(directory);
      const watcher = watchDirectory(directory, { signal: this.#stop.signal }, (_event, name) => {
        if (name === null || (RELEVANT.test(name) && join(directory, name) !== this.output)) this.#announce();
      });
      watcher.on("error", this.#announce);
    }
  }

  close(): void {
    this.#stop.abort();
  }
}

function projectDirectories({ tree, dir, exclude }: Place): string[] {
  const below = matchDirectories(tree.subtree(dir), "**").map((path) => joinPath(dir, path));
  const own = below.filter((path) => !exclude.some((other) => isWithin(path, other)));
  return [dir, ...own].map((path) => resolve(tree.root, path));
}

function noteFailure(terminal: Terminal, { code, location, message, remedy }: ChantError): void {
  terminal.note(`${terminal.style.red(code)}: ${location ? `${positionText(location)}: ` : ""}${message}`);
  if (remedy) terminal.note(`  ${remedy}`);
}

/** Builds until it is interrupted. A failed build is reported, and leaves the last output in place. */
export async function watch(
  call: CommandCall<BuildInput>,
  place: Place,
): Promise<CommandResult<BuildDocument>> {
  const { plugin, input, terminal, signal } = call;
  const output = input.output === undefined ? undefined : resolve(plugin.cwd, input.output);
  const outside = new Set(
    input.paramsFile === undefined ? [] : [dirname(resolve(plugin.cwd, input.paramsFile))],
  );
  const remember = (files: readonly string[]): void => {
    for (const file of files) outside.add(dirname(resolve(place.tree.root, file)));
  };

  let last: BuildDocument | undefined;
  while (!signal.aborted) {
    const changes = new Changes(output, signal);
    try {
      changes.add([...projectDirectories(place), ...outside]);
      try {
        last = await runBuild(call, place, remember);
        if (output === undefined) terminal.write(withFinalNewline(last.output));
      } catch (error) {
        if (!isChantError(error)) throw error;
        noteFailure(terminal, error);
        if (error.location) outside.add(dirname(resolve(place.shownFrom, error.location.file)));
      }
      changes.add(outside);
      terminal.note(terminal.style.dim("Watching for changes."));
      await changes.first;
    } finally {
      changes.close();
    }
    await sleep(SETTLE_MS);
  }
  if (last) return { data: last, raw: "" };
  throw new ChantError("build-invalid", "no build succeeded before the interrupt");
}
