import { join } from "node:path";
import { foldService } from "chant-host/contracts/fold";
import { templatePoint } from "chant-host/contracts/plugins";
import { definePlugin, inject } from "chant-host/plugin";
import { buildsService } from "../contract.ts";
import createBuilds from "./service.ts";

export default definePlugin((register, plugin) => {
  register.provide(buildsService, inject({ fold: foldService }, createBuilds));

  register.contribute(templatePoint, "lexicon", {
    directory: join(plugin.directory, "assets/templates/lexicon"),
    registerIn: "host-config",
    next: "`chant init demo --lexicon __name__` starts a project that uses it.",
  });
});
