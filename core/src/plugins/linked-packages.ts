/** npm and pnpm link a workspace's packages into `node_modules`, so such a package is the branch's own source. */
import { realpathSync } from "node:fs";
import { ChantError, isJsonObject } from "chant-host/plugin";
import type { Tree } from "chant-host/plugin";
import type { Home } from "../config/home.ts";
import { readJson } from "../json/parse.ts";
import { findPackage } from "../pins/pins.ts";
import { pathFrom } from "../tree/paths.ts";

const OUTSIDE = /^\.\.(\/|$)|(^|\/)node_modules\//;

async function dependenciesOf(files: Tree): Promise<Tree[]> {
  const manifest = (await readJson(files, "package.json", { code: "plugin-invalid" }))?.value;
  const lists = isJsonObject(manifest) ? [manifest.dependencies, manifest.peerDependencies] : [];
  const names = lists.filter(isJsonObject).flatMap((list) => Object.keys(list));
  return names.flatMap((name) => findPackage(realpathSync(files.root), name) ?? []);
}

/** Under base's rules, fails if the branch has changed one of these packages, or a linked one that they depend on. */
export async function requireLinkedAsAtBase(packages: readonly Tree[], { place }: Home): Promise<void> {
  const { commit, root } = place?.repositoryTree ?? {};
  if (!commit || !root) return;
  const linked = new Set<string>();
  const pending = [...packages];
  for (const files of pending) {
    const path = pathFrom(root, realpathSync(files.root));
    if (OUTSIDE.test(path) || linked.has(path)) continue;
    linked.add(path);
    pending.push(...(await dependenciesOf(files)));
  }
  if (linked.size === 0) return;

  const { runGit } = await import("../git/run.ts");
  const diff = ["--literal-pathspecs", "diff", "--name-only", "-z", commit, "--", ...linked];
  const { exitCode, stdout, stderr } = await runGit(root, process.env, diff);
  const [changed] = stdout.toString().split("\0");
  if (exitCode === 0 && !changed) return;
  const reason = changed ? `the branch changes ${changed}` : stderr.trim();
  throw new ChantError("base-unusable", `base's rules use a package of this repository, and ${reason}`, {
    remedy: "Install base in a checkout of its own, and name that in CHANT_BASE_INSTALL.",
  });
}
