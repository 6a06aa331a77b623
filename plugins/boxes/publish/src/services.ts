import { factoryService } from "chant-host/contracts/factory";
import { historyService } from "chant-host/contracts/history";
import { identityService } from "chant-host/contracts/identity";
import { screenService } from "chant-host/contracts/secrets";
import { optional } from "chant-host/plugin";
import type { Injected } from "chant-host/plugin";

export const services = {
  screen: screenService,
  histories: historyService,
  identity: optional(identityService),
  factories: optional(factoryService),
};

export type Services = Injected<typeof services>;
