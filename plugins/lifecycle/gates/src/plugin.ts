import { definePlugin } from "chant-host/plugin";
import { gatesService } from "../contract.ts";
import reach from "./reach.ts";
import { gateRule } from "./rules.ts";

export default definePlugin((register, plugin) => {
  register.provide(gatesService, () => ({
    reach: (request) => reach(plugin, request),
    isSigned: async (gate) => (await gateRule(plugin, gate)) !== undefined,
    ruleOf: (gate, dir, at) => gateRule(plugin, gate, dir, at),
  }));
});
