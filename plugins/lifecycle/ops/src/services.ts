import { foldService } from "chant-host/contracts/fold";
import { gatesService } from "chant-host/contracts/gates";
import { historyService } from "chant-host/contracts/history";
import { leasesService, ledgerService } from "chant-host/contracts/ledger";
import type { Injected } from "chant-host/plugin";

/** What it takes to run an Op. */
export const services = {
  fold: foldService,
  gates: gatesService,
  histories: historyService,
  ledger: ledgerService,
  leases: leasesService,
};

export type Services = Injected<typeof services>;

/** What it takes only to find Ops. */
export type Reader = Pick<Services, "plugin" | "fold">;
