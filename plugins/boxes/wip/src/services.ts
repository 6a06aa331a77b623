import { historyService } from "chant-host/contracts/history";
import { identityService } from "chant-host/contracts/identity";
import { screenService } from "chant-host/contracts/secrets";
import { optional } from "chant-host/plugin";
import type { Injected } from "chant-host/plugin";

/** For a command that takes a snapshot. */
export const services = {
  screen: screenService,
  histories: historyService,
  identity: optional(identityService),
};

export type Services = Injected<typeof services>;
