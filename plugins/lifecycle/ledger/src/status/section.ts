import type { StatusContext, StatusSectionContent } from "chant-host/contracts/status";
import { inject } from "chant-host/plugin";
import type { Injected, Member } from "chant-host/plugin";
import { leasesService, ledgerService } from "../../contract.ts";
import type { LedgerReaders, LedgerSnapshot, ListedLease } from "../../contract.ts";
import { BRANCH_NAME } from "../branch/tips.ts";
import { memberOfPrefix, pathOf } from "../paths.ts";
import { compare, readEnvironment } from "./releases.ts";
import { ledgerText } from "./text.ts";
import type { LedgerStatus, OperatorLease, ReadLedger } from "./text.ts";

const services = { ledger: ledgerService, leases: leasesService };

async function readLedger(
  snapshot: LedgerSnapshot,
  { env, compareTo }: StatusContext,
  place: LedgerReaders,
): Promise<LedgerStatus> {
  const { prefix, layout, shared } = place;
  const environments = await Promise.all(
    [...new Set([env, compareTo ?? env])].map(async (name) => {
      const path = pathOf(prefix, { kind: "releases", env: name });
      return {
        env: name,
        ledger: { layout, path, shared },
        ...(await readEnvironment(snapshot, prefix, name)),
      };
    }),
  );
  const [ours = [], theirs = ours] = environments.map(({ releases }) => releases);
  const status = { environments, compare: compareTo === null ? null : compare(ours, theirs) };
  return environments.some(({ reason }) => reason) ? { ...status, readable: false } : status;
}

function operatorLeases(leases: readonly ListedLease[], ownPrefix: string): OperatorLease[] {
  return leases
    .filter(({ prefix, key }) => prefix.startsWith(ownPrefix) && !key.includes("/"))
    .map(({ prefix, key, ...lease }) => ({
      op: key,
      member: memberOfPrefix(prefix.slice(ownPrefix.length)),
      ...lease,
    }));
}

async function statusSection(
  { ledger, leases }: Injected<typeof services>,
  context: StatusContext,
): Promise<StatusSectionContent> {
  const { workspace, compareTo } = context;
  const [snapshot, prefixOf, listed] = await Promise.all([
    ledger.read(),
    ledger.prefixes(workspace),
    leases.list(),
  ]);
  const ledgers = await Promise.all(
    (await snapshot.readers(workspace.members, prefixOf)).map(async (place): Promise<ReadLedger> => {
      return { ...place, status: await readLedger(snapshot, context, place) };
    }),
  );

  const statuses = new Map<Member, LedgerStatus>(
    ledgers.flatMap(({ members, status }) => members.map((member) => [member, status])),
  );
  const countWhere = (test: (status: LedgerStatus) => unknown): number =>
    [...statuses.values()].filter(test).length;
  const held = operatorLeases(listed, prefixOf(null));
  return {
    document: {
      lifecycle: { ref: BRANCH_NAME, commit: snapshot.commit },
      operatorLeases: held,
      environments: ledgers.find(({ layout }) => layout === "flat")?.status.environments,
    },
    summary: {
      released: countWhere(({ environments }) => environments[0]?.releases.length),
      differing: compareTo === null ? null : countWhere((status) => status.compare?.differs),
    },
    member: (member) => statuses.get(member),
    text: (style) => ledgerText(context, ledgers, held, style),
  };
}

export default inject(services, statusSection);
