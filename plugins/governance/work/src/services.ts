import { leasesService, ledgerService } from "chant-host/contracts/ledger";
import { recordsService } from "chant-host/contracts/records";
import { optional } from "chant-host/plugin";
import type { Injected } from "chant-host/plugin";

/** For whatever looks at items and their leases. */
export const services = {
  records: recordsService,
  ledger: optional(ledgerService),
  leases: optional(leasesService),
};

export type Services = Injected<typeof services>;
