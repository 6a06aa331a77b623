import type { ContributionManifest } from "chant-host/plugin";
import { ecosystemPoint } from "../../contract.ts";
import type { EcosystemFiles } from "../../contract.ts";
import { endingIn } from "../files/paths.ts";
import { mayJoin } from "./declared.ts";
import { INSTALLED } from "./ecosystems.ts";
import type { Parts } from "./parts.ts";

/** Their fields of the declaration are edges. */
const DECLARING_PLUGINS = ["links", "generated"];

/** The plugins that are off, and would have read edges from the declaration, the sources or the manifests. */
export function unfollowedIn({ plugin, workspace, ecosystems, listing }: Parts): string[] {
  function missesManifests({ point, name, data }: ContributionManifest): boolean {
    if (point !== ecosystemPoint.id || ecosystems.some((known) => known.name === name)) return false;
    const manifests = endingIn([(data as Partial<EcosystemFiles> | undefined)?.manifest ?? []].flat());
    return listing.files.some((path) => manifests.test(path) && !INSTALLED.test(path));
  }

  const off = new Set(
    DECLARING_PLUGINS.filter((id) => workspace.unchecked.some((item) => item.plugin === id)),
  );
  if (!plugin.isEnabled("links") && mayJoin(workspace)) off.add("links");
  for (const { key, state, manifest } of plugin.catalogue.plugins)
    if (state !== "enabled" && manifest?.contributes?.some(missesManifests)) off.add(key);
  return [...off];
}
