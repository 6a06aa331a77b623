import { declarationLoadHook, definePlugin } from "chant-host/plugin";
import { applyLoadRules } from "./load-rules.ts";

export default definePlugin((register) => {
  register.tap(declarationLoadHook, applyLoadRules);
});
