import { kindAspectPoint, recordsService } from "chant-host/contracts/records";
import { definePlugin } from "chant-host/plugin";
import { workService } from "../contract.ts";
import { acceptanceOf } from "./items/acceptance.ts";
import annotate from "./items/annotate.ts";
import { assess } from "./items/backlog.ts";

export default definePlugin(async (register, plugin) => {
  // The host injects only functions, and an aspect is an object.
  const records = await plugin.resolve(recordsService);

  register.provide(workService, () => ({ assess: (items) => assess(records, items) }));

  register.contribute(kindAspectPoint, "work", {
    annotate: (items, workspace) => annotate(plugin, records, items, workspace),
    acceptance: (kind) => acceptanceOf(records, kind),
  });
});
