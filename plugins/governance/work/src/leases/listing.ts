import type { Lease, ListedLease } from "chant-host/contracts/ledger";
import type { RecordKind } from "chant-host/contracts/records";
import type { Member, Workspace } from "chant-host/plugin";
import type { Services } from "../services.ts";

export const KEY_PREFIX = "work/";

export type LeaseStore = Pick<Services, "ledger" | "leases">;

export interface WorkLease extends Lease, Pick<ListedLease, "ref" | "state"> {
  readonly item: string;
  readonly member: string | null;
}

export function leaseOf({ holder, token, acquiredAt, expiresAt }: Lease): Lease {
  return { holder, token, acquiredAt, expiresAt };
}

async function leasesByPrefix(
  { ledger, leases }: LeaseStore,
  workspace: Workspace | null,
): Promise<(member: Member | null) => WorkLease[]> {
  if (!ledger || !leases || !workspace?.repositoryRoot) return () => [];
  const prefixOf = await ledger.prefixes(workspace);
  const all = (await leases.list()).filter(({ key }) => key.startsWith(KEY_PREFIX));
  return (member) =>
    all
      .filter(({ prefix }) => prefix === prefixOf(member))
      .map((lease) => {
        const { key, ref, state } = lease;
        return {
          item: key.slice(KEY_PREFIX.length),
          member: member?.name ?? null,
          ref,
          ...leaseOf(lease),
          state,
        };
      });
}

/** Every work lease of a workspace that this clone knows of. */
export async function workLeases(store: LeaseStore, workspace: Workspace): Promise<WorkLease[]> {
  const leasesOf = await leasesByPrefix(store, workspace);
  // The root member shares the workspace's own ledger.
  return [null, ...workspace.members.filter(({ dir }) => dir !== ".")].flatMap(leasesOf);
}

/** By item. A kind's leases are in the ledger of the member that holds its kind file. */
export async function liveLeases(
  store: LeaseStore,
  workspace: Workspace | null,
  kind: RecordKind,
): Promise<Map<string, Lease>> {
  const leases = (await leasesByPrefix(store, workspace))(workspace?.ownerOf(kind.file) ?? null);
  return new Map(
    leases.filter(({ state }) => state === "active").map((lease) => [lease.item, leaseOf(lease)]),
  );
}
