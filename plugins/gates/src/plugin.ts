import { statusSectionPoint } from "chant-host/contracts/status";
import { definePlugin, lazy, ledgerWriteHook } from "chant-host/plugin";
import { approveCommand, gatesService } from "../contract.ts";
import guardApprovals from "./guard.ts";
import { loadRules } from "./rules.ts";

const reach = lazy(() => import("./reach.ts"));
const statusSection = lazy(() => import("./status/section.ts"));

export default definePlugin((register, plugin) => {
  register.provide(gatesService, () => ({
    reach: (request) => reach(plugin, request),
    isSigned: async (gate) => (await loadRules(plugin)).ruleOf(gate) !== undefined,
  }));
  register.tap(ledgerWriteHook, (write) => guardApprovals(plugin, write));
  register.contribute(statusSectionPoint, "gates", (context) => statusSection(plugin, context));
  register.command(
    approveCommand,
    lazy(() => import("./approve/command.ts")),
  );
});
