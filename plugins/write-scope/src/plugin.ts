import { ordinaryEntries } from "@chant-host/lib/objects";
import { classReferencesPoint, listSectionPoint } from "chant-host/contracts/members";
import { declarationLoadHook, definePlugin } from "chant-host/plugin";
import { writeScopeField } from "../contract.ts";
import { listSessions } from "./list-section.ts";
import { applyLoadRules } from "./load-rules.ts";

export default definePlugin((register, plugin) => {
  register.tap(declarationLoadHook, applyLoadRules);
  register.contribute(listSectionPoint, "agents", (workspace, { json = false }) =>
    listSessions(plugin, workspace, json),
  );
  register.contribute(classReferencesPoint, "write-scope", (workspace) => {
    return ordinaryEntries(workspace.value(writeScopeField)).map(([name]) => ({
      name,
      pointer: `/writeScope/${name}`,
    }));
  });
});
