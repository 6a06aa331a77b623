import { setImmediate } from "node:timers/promises";
import { definePlugin } from "chant-host/plugin";
import type { Plugin, Tree, Workspace } from "chant-host/plugin";
import { oncePer } from "chant-host/plugin-kit";
import { dependenciesService } from "../contract.ts";
import type { Dependencies } from "../contract.ts";
import { Listing } from "./files/listing.ts";
import { readLinks, readPossibleLinks } from "./graph/declared.ts";
import { readGraph } from "./graph/graph.ts";

function createDependencies(plugin: Plugin): Dependencies {
  const listingOf = oncePer((tree: Tree) => Listing.of(plugin, tree));
  return {
    async load(place) {
      if (!place) return plugin.workspaces.read();
      // A failure comes again when the graph is asked for.
      listingOf(place.repositoryTree).catch(() => undefined);
      // Git runs on another core, once it has had a turn to start.
      await setImmediate();
      return plugin.workspaces.load(place);
    },
    graph: oncePer(async (workspace: Workspace) =>
      readGraph(plugin, workspace, await listingOf(workspace.repositoryTree)),
    ),
    links: (workspace) => readLinks(plugin, workspace),
    possibleLinks: (workspace, options) => readPossibleLinks(plugin, workspace, options),
  };
}

export default definePlugin((register) => {
  register.provide(dependenciesService, createDependencies);
});
