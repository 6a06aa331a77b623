import { declarationLoadHook, definePlugin } from "chant-host/plugin";
import { applyLoadRules } from "./load-rules.ts";

export default definePlugin((register, plugin) => {
  register.tap(declarationLoadHook, (load) => applyLoadRules(load, plugin.isEnabled("write-scope")));
});
