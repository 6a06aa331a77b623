import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { argumentsOf, stepFailed } from "chant-host/lexicon-kit";
import { withPlugin } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { leadsOutside, pathFrom } from "chant-host/plugin-kit";
import { withoutOwnAttributes } from "chant-host/plugin-kit/git";
import type { StepContext } from "../../contract.ts";
import { OUTPUT_DIRS, produce } from "./produce.ts";

/** The digest must be the same on the machine that approves and the one that ships. */
const SAME_EVERYWHERE = ["core.autocrlf=false", "core.eol=lf", "tar.umask=0022"].flatMap((setting) => [
  "-c",
  setting,
]);

async function sourceArchive(plugin: Plugin, context: StepContext): Promise<object> {
  const { path, ref = "HEAD" } = await argumentsOf<{ path: string; ref?: string }>(
    plugin,
    "source-archive",
    context,
  );
  const repository = plugin.git.open();
  const commit = await repository.resolve(ref);
  const directory = resolve(context.dir, path);
  const inRepository = pathFrom(repository.root, directory);
  const tree = leadsOutside(inRepository)
    ? null
    : await repository.readObject(`${commit}:${inRepository === "." ? "" : inRepository}`);
  if (tree?.type !== "tree" || !existsSync(directory))
    throw stepFailed(
      `${path} is not a directory that is checked out and committed at ${ref}`,
      "Commit it first.",
    );

  // Archiving the commit from inside the directory dates the files by the commit. Archiving its tree would use the clock.
  const archive = join(context.dir, OUTPUT_DIRS.archives, `${commit}-${tree.id.slice(0, 12)}.tar`);
  await produce(archive, (output) =>
    withoutOwnAttributes(repository, repository.root, ({ settings, env }) => {
      const args = ["archive", "--format=tar", `--output=${output}`, commit];
      return repository.run([...SAME_EVERYWHERE, ...settings, ...args], { cwd: directory, env });
    }),
  );
  const hash = createHash("sha256");
  await pipeline(createReadStream(archive), hash);
  return { commit, digest: `sha256:${hash.digest("hex")}`, archive };
}

export default withPlugin(sourceArchive);
