import { dependenciesService } from "chant-host/contracts/dependencies";
import { linksService } from "chant-host/contracts/links";
import { membersService } from "chant-host/contracts/members";
import { selectionService } from "chant-host/contracts/selection";
import { optional } from "chant-host/plugin";
import type { CommandCall, Injected } from "chant-host/plugin";
import type { GraphInput } from "../../contract.ts";

export const graphServices = {
  selection: selectionService,
  members: optional(membersService),
  links: optional(linksService),
  dependencies: optional(dependenciesService),
};

/** One run of `workspace graph`, with its services. */
export type GraphCall = Injected<typeof graphServices> & Pick<CommandCall<GraphInput>, "input" | "terminal">;
