import { checkSectionPoint } from "chant-host/contracts/checks";
import { membersService } from "chant-host/contracts/members";
import { definePlugin, inject, optional } from "chant-host/plugin";
import { liveUnsupported } from "../../shared/live.ts";
import { linksService } from "../contract.ts";
import { createLinks } from "./service.ts";

export default definePlugin((register) => {
  register.provide(linksService, inject({ members: optional(membersService) }, createLinks));

  register.contribute(
    checkSectionPoint,
    "links",
    inject({ links: linksService }, async ({ links }, { workspace }) => ({
      declaration: { links: workspace ? await links.rows(workspace) : [] },
    })),
  );
  register.command<{ live?: boolean }, never>("workspace check", ({ input }) => {
    throw liveUnsupported(input.live ? "--live" : "--env");
  });
});
