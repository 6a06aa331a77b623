import { foldService } from "chant-host/contracts/fold";
import { historyService } from "chant-host/contracts/history";
import { identityService } from "chant-host/contracts/identity";
import { linksService } from "chant-host/contracts/links";
import { recordsService } from "chant-host/contracts/records";
import { workService } from "chant-host/contracts/work";
import { optional } from "chant-host/plugin";
import type { Injected } from "chant-host/plugin";

/** What an intent graph is drawn from. */
export const services = {
  records: recordsService,
  histories: historyService,
  fold: optional(foldService),
  identity: optional(identityService),
  links: optional(linksService),
  work: optional(workService),
};

export type Services = Injected<typeof services>;
