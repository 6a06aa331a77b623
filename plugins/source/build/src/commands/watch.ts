import { dirname, resolve } from "node:path";
import { ChantError, isChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult } from "chant-host/plugin";
import { isWithin, joinPath, matchDirectories } from "chant-host/plugin-kit";
import { watchSources } from "../../../shared/watch-sources.ts";
import type { BuildDocument, BuildInput } from "../../contract.ts";
import type { Sources } from "../project/evaluate.ts";
import { withFinalNewline } from "../project/format.ts";
import type { Place } from "../project/place.ts";
import { runBuild } from "../project/run.ts";

function projectDirectories({ tree, dir, exclude }: Place): string[] {
  const below = matchDirectories(tree.subtree(dir), "**").map((path) => joinPath(dir, path));
  const own = below.filter((path) => !exclude.some((other) => isWithin(path, other)));
  return [dir, ...own].map((path) => resolve(tree.root, path));
}

/** Builds until it is interrupted. A failed build is reported, and leaves the last output in place. */
export async function watch(
  call: CommandCall<BuildInput>,
  sources: Sources,
): Promise<CommandResult<BuildDocument>> {
  const { plugin, input, terminal } = call;
  const { place } = sources;
  /** Imports, the config and the parameters may all lie outside the project's directory. */
  const outside = new Set<string>();
  const remember = (from: string, file: string): void => void outside.add(dirname(resolve(from, file)));
  if (input.paramsFile !== undefined) remember(plugin.cwd, input.paramsFile);

  let last: BuildDocument | undefined;
  await watchSources(call, {
    output: input.output && resolve(plugin.cwd, input.output),
    directories: () => [...projectDirectories(place), ...outside],
    async work() {
      try {
        last = await runBuild(call, sources, (files) =>
          files.forEach((file) => remember(place.tree.root, file)),
        );
        if (input.output === undefined) terminal.write(withFinalNewline(last.output));
      } catch (error) {
        if (isChantError(error) && error.location) remember(place.shownFrom, error.location.file);
        throw error;
      }
    },
  });
  if (last) return { data: last, raw: "" };
  throw new ChantError("build-invalid", "no build succeeded before the interrupt", {
    remedy: "Correct the errors above.",
  });
}
