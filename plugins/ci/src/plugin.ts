import { listSectionPoint } from "chant-host/contracts/members";
import { declarationLoadHook, definePlugin } from "chant-host/plugin";
import { listCi } from "./list-section.ts";
import { applyLoadRules } from "./load-rules.ts";

export default definePlugin((register) => {
  register.tap(declarationLoadHook, applyLoadRules);
  register.contribute(listSectionPoint, "ci", listCi);
});
