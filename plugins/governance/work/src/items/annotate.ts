import { leasesService, ledgerService } from "chant-host/contracts/ledger";
import type { Lease } from "chant-host/contracts/ledger";
import type { Annotations, Records, RecordSet } from "chant-host/contracts/records";
import type { Plugin, Workspace } from "chant-host/plugin";
import { groupBy, joinPath, textsIn } from "chant-host/plugin-kit";
import type { Readiness } from "../../contract.ts";
import { workBlockOf } from "../declared-kinds.ts";
import { liveLeases } from "../leases/listing.ts";
import type { LeaseStore } from "../leases/listing.ts";
import { assess } from "./backlog.ts";

function listDecisions(items: RecordSet, decisions: RecordSet, workspace: Workspace | null): object[] {
  const field = workBlockOf(items.kind).implements;
  const links = items.records.flatMap((item) =>
    textsIn(item.data, field).map((decision) => ({ decision, item })),
  );
  const byDecision = groupBy(links, ({ decision }) => decision);
  const root = workspace?.repositoryRoot ? workspace.displayRoot : ".";
  return decisions.records.flatMap(({ id, path, state, supersededBy }) => {
    if (id === null) return [];
    const implementedBy = (byDecision.get(id) ?? []).map(({ item }) => ({ id: item.id, state: item.state }));
    return [{ id, path: joinPath(root, path), state, supersededBy, implementedBy }];
  });
}

function noteOn({ ready, blockedBy }: Readiness, lease: Lease | undefined): string {
  if (lease) return `held by ${lease.holder}`;
  if (blockedBy.length > 0) return `blocked by ${blockedBy.map(({ id }) => id).join(" ")}`;
  return ready ? "ready" : "";
}

/** The ledger is heavy, and only a listing of the working tree needs it. */
async function leaseStore(plugin: Plugin): Promise<LeaseStore> {
  return { ledger: await plugin.optional(ledgerService), leases: await plugin.optional(leasesService) };
}

/** What `workspace records` adds for a work kind. */
export default async function annotate(
  plugin: Plugin,
  records: Records,
  items: RecordSet,
  workspace: Workspace | null,
): Promise<Annotations> {
  const backlog = await assess(records, items);
  // A lease is a fact of now, so a revision has none.
  const leases =
    items.tree.commit === null ? await liveLeases(await leaseStore(plugin), workspace, items.kind) : null;
  return {
    document: { decisions: listDecisions(items, backlog.decisions, workspace) },
    record(item) {
      const readiness = backlog.readiness(item);
      const { ready, blockedBy, warnings } = readiness;
      const lease = leases?.get(item.id ?? "");
      const fields = {
        ready,
        blockedBy,
        implements: readiness.implements,
        ...(leases && { lease: lease ?? null }),
      };
      return { fields, warnings, note: noteOn(readiness, lease) };
    },
  };
}
