import { graphSectionPoint } from "chant-host/contracts/graph";
import { statusSectionPoint } from "chant-host/contracts/status";
import { declarationLoadHook, definePlugin } from "chant-host/plugin";
import { factoryService } from "../contract.ts";
import { applyLoadRules } from "./load-rules.ts";
import { findFactory } from "./resolve.ts";
import { graphSection, statusSection } from "./sections.ts";

export default definePlugin((register, plugin) => {
  register.tap(declarationLoadHook, (load) => applyLoadRules(load, plugin.isEnabled("write-scope")));
  register.provide(factoryService, () => ({ find: findFactory }));
  register.contribute(statusSectionPoint, "factory", ({ workspace }) => statusSection(workspace));
  register.contribute(graphSectionPoint, "factory", graphSection);
});
