import { oncePer } from "@chant-host/lib/collections";
import { membersService } from "chant-host/contracts/members";
import type { Member, Plugin, Workspace } from "chant-host/plugin";
import type { LinkRow, Links, Ports } from "../contract.ts";
import { declaredRows } from "./declared.ts";
import { exposures } from "./exposure.ts";
import { inferredRows } from "./joins.ts";

export function createLinks(plugin: Plugin): Links {
  async function resolve(workspace: Workspace, ports: ReadonlyMap<Member, Ports>): Promise<LinkRow[]> {
    const kinds = await (await plugin.optional(membersService))?.kinds(workspace);
    const exposureOf = exposures(workspace, kinds, ports);
    const declared: LinkRow[] = declaredRows(workspace, exposureOf);
    return declared.concat(inferredRows(workspace, ports, exposureOf));
  }

  const rows = oncePer((workspace: Workspace) => resolve(workspace, new Map()));

  return { resolve, rows };
}
