import type { StatusContext, StatusSectionContent } from "chant-host/contracts/status";
import { inject } from "chant-host/plugin";
import type { Style } from "chant-host/plugin";
import { table } from "chant-host/plugin-kit";
import { kindsWith } from "./declared-kinds.ts";
import { acceptanceOf } from "./items/acceptance.ts";
import { workLeases } from "./leases/listing.ts";
import type { WorkLease } from "./leases/listing.ts";
import { services } from "./services.ts";
import type { Services } from "./services.ts";

function leasesTable(leases: readonly WorkLease[], style: Style): string {
  const rows = leases.map(({ item, member, holder, state, expiresAt }) => [
    item,
    member ?? "-",
    holder,
    state,
    expiresAt,
  ]);
  return rows.length === 0 ? "" : table(style, ["WORK ITEM", "MEMBER", "HOLDER", "LEASE", "UNTIL"], rows);
}

async function statusSection(
  { records, ...store }: Services,
  { workspace }: StatusContext,
): Promise<StatusSectionContent> {
  const leases = await workLeases(store, workspace);
  const acceptance: object[] = [];
  for (const { member, path, kind } of await kindsWith(records, workspace, "work")) {
    for (const progress of (await acceptanceOf(records, kind)) ?? [])
      acceptance.push({ member: member?.name ?? null, kind: path, ...progress });
  }
  return { document: { leases, acceptance }, text: (style) => leasesTable(leases, style) };
}

export default inject(services, statusSection);
