import { listSectionPoint } from "chant-host/contracts/members";
import { declarationLoadHook, definePlugin } from "chant-host/plugin";
import { listGenerated } from "./list-section.ts";
import { applyLoadRules } from "./load-rules.ts";

export default definePlugin((register, plugin) => {
  register.tap(declarationLoadHook, applyLoadRules);
  register.contribute(listSectionPoint, "generated", (workspace) => listGenerated(plugin, workspace));
});
