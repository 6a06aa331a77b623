import { ordinaryEntries } from "@chant-host/lib/objects";
import { classReferencesPoint } from "chant-host/contracts/members";
import { declarationLoadHook, definePlugin } from "chant-host/plugin";
import { writeScopeField } from "../contract.ts";
import { applyLoadRules } from "./load-rules.ts";

export default definePlugin((register) => {
  register.tap(declarationLoadHook, applyLoadRules);
  register.contribute(classReferencesPoint, "write-scope", (workspace) => {
    return ordinaryEntries(workspace.value(writeScopeField)).map(([name]) => ({
      name,
      pointer: `/writeScope/${name}`,
    }));
  });
});
