import { definePlugin, inject } from "chant-host/plugin";
import { claimsService, leasesService, ledgerService } from "../contract.ts";
import { needs } from "./needs.ts";
import { createClaims, createLeases, createLedger } from "./services.ts";

export default definePlugin((register) => {
  register.provide(ledgerService, inject(needs, createLedger));
  register.provide(leasesService, createLeases);
  register.provide(claimsService, createClaims);
});
