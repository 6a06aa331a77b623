import type { ProjectConfig } from "chant-host/contracts/fold";
import { ChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { shownPath } from "chant-host/plugin-kit";
import type { BuildRequest } from "./evaluate.ts";

/** A revision's config could name any secret as a parameter's variable, so the working tree's must name it too. */
export async function refuseUnsharedVariables(
  plugin: Plugin,
  { file, settings }: ProjectConfig,
  { fold, place, options, params }: BuildRequest,
): Promise<void> {
  const taken = Object.entries(settings.buildParams ?? {})
    .flatMap(([name, { env }]) => (env === undefined || params[name] != null ? [] : env))
    .filter((name) => plugin.env[name] !== undefined && !options.passEnv?.includes(name));
  if (taken.length === 0) return;
  const working = plugin.workspaces.treeAt(place.tree.root);
  const current = await fold.config(working, place.dir, { climb: true, run: "never" });
  const shared = Object.values(current.settings.buildParams ?? {}).map(({ env }) => env);
  const name = taken.find((one) => !shared.includes(one));
  if (name === undefined) return;
  throw new ChantError("variable-withheld", `a parameter reads ${name}, and none of the working tree does`, {
    location: { file: shownPath(place, file ?? "."), line: 1, column: 1 },
    remedy: `If that revision may see it, add --pass-env ${name}.`,
  });
}
