import { classReferencesPoint } from "chant-host/contracts/members";
import { definePlugin, inject, pointerTo } from "chant-host/plugin";
import type { Injected } from "chant-host/plugin";
import { oncePer } from "chant-host/plugin-kit";
import { identityField, identityService } from "../contract.ts";
import type { Identity, TrustSource } from "../contract.ts";
import seal from "./ssh/sign.ts";
import loadTrust, { services } from "./trust.ts";

function createIdentity(injected: Injected<typeof services>): Identity {
  const { plugin } = injected;
  const trustFrom = oncePer((source: TrustSource) => loadTrust(injected, source));
  return {
    trust: async (source) => trustFrom(source ?? plugin.rules ?? (await plugin.governed()).rules),
    seal: (statement, key) => seal(plugin, statement, key),
  };
}

export default definePlugin((register) => {
  register.provide(identityService, inject(services, createIdentity));
  register.contribute(classReferencesPoint, "identity", (workspace) =>
    Object.entries(workspace.value(identityField)?.gates ?? {}).flatMap(([gate, rule]) =>
      rule.class ? [{ name: rule.class, pointer: pointerTo("identity", "gates", gate, "class") }] : [],
    ),
  );
});
