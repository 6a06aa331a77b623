import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { argumentsOf, stepFailed } from "chant-host/lexicon-kit";
import { withPlugin } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { leadsOutside, pathFrom } from "chant-host/plugin-kit";
import { produce } from "../../../shared/produce.ts";
import type { StepContext } from "../../contract.ts";
import { writeTar } from "./archive/write-tar.ts";
import { OUTPUT_DIRS } from "./output-dirs.ts";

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

  const archive = join(context.dir, OUTPUT_DIRS.archives, `${commit}-${tree.id.slice(0, 12)}.tar`);
  await produce(archive, (output) =>
    writeTar(plugin.git, { repository, commit, dir: inRepository, prefix: "" }, output),
  );
  const hash = createHash("sha256");
  await pipeline(createReadStream(archive), hash);
  return { commit, digest: `sha256:${hash.digest("hex")}`, archive };
}

export default withPlugin(sourceArchive);
