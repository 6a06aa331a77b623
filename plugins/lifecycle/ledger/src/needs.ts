import { historyService } from "chant-host/contracts/history";
import { membersService } from "chant-host/contracts/members";
import type { Injected } from "chant-host/plugin";

export const needs = { members: membersService, histories: historyService };

/** What the ledger service is built from. */
export type Services = Injected<typeof needs>;
