import type { Catalogue, ChantError, PluginListing } from "chant-host/plugin";
import { readHostConfig } from "../config/host-config.ts";
import { optionsFor } from "../plugins/options.ts";
import { resolvePlugins } from "../plugins/plugin-set.ts";
import { homeOf } from "./home.ts";
import type { Runtime } from "./runtime.ts";

export function createCatalogue({ plugins, config, home, setting }: Runtime): Catalogue {
  async function verify(listing: PluginListing): Promise<PluginListing> {
    const plugin = plugins.enabled.find(({ key }) => key === listing.key);
    try {
      await plugin?.verifyPin();
      if (plugin) await optionsFor(plugin, config);
      return listing;
    } catch (error) {
      return { ...listing, state: "broken", fault: error as ChantError };
    }
  }

  return {
    root: home.tree.root,
    configFile: config.file,
    config: config.value,
    plugins: plugins.listings,
    codes: async () => (await import("../codes.json")).default,
    verify: () => Promise.all(plugins.listings.map(verify)),
    workingTreeConfig: async () => (await readHostConfig(homeOf(setting.startDir).tree)).value,
    preview: async (value) =>
      (await resolvePlugins({ file: null, value, locate: () => null }, home)).listings,
  };
}
