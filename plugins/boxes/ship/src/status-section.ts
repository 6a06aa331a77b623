import { historyService } from "chant-host/contracts/history";
import type { GitHistory } from "chant-host/contracts/history";
import { ledgerService } from "chant-host/contracts/ledger";
import type { Ledger } from "chant-host/contracts/ledger";
import type { StatusContext, StatusSectionContent } from "chant-host/contracts/status";
import { inject, isChantError, optional } from "chant-host/plugin";
import type { Injected, Member, Workspace } from "chant-host/plugin";
import { compareText, count, extensionsOf, table } from "chant-host/plugin-kit";
import { shipField } from "../contract.ts";
import type { Pending, Serving, Ship, ShipStatus } from "../contract.ts";
import { inWorkspace, waitsToShip } from "./paths.ts";
import { changedSince } from "./working-changes.ts";

const services = { ledger: optional(ledgerService), histories: historyService };

const PATHS_LISTED = 200;
const COMMIT_ID = /^[0-9a-f]{7,64}$/;

type FindServing = (member: Member, env: string) => Promise<Serving | null>;
/** Null if this clone lacks the commit. */
type FindChanges = (commit: string) => Promise<readonly string[] | null>;

async function servingFinder(ledger: Ledger | null, workspace: Workspace): Promise<FindServing> {
  if (!ledger) return async () => null;
  const [snapshot, prefixOf] = await Promise.all([ledger.read(), ledger.prefixes(workspace)]);
  return async (member, env) => {
    // An unreadable ledger must not fail status. Its own section gives the reason.
    const releases = await snapshot
      .releases(await snapshot.readPrefix(prefixOf(member)), env)
      .catch((error: unknown) => {
        if (isChantError(error)) return null;
        throw error;
      });
    const latest = releases?.records.toSorted((a, b) => compareText(a.timestamp, b.timestamp)).at(-1);
    if (!latest) return null;
    const { gitSha: commit, digest, component, timestamp: at, actor } = latest;
    return { commit, digest, component, at, actor };
  };
}

/** Boxes that serve one commit share one comparison. */
function changesFinder(repository: GitHistory, { root }: Workspace): FindChanges {
  const known = new Map<string, readonly string[] | null>();
  return async (commit) => {
    if (!known.has(commit)) {
      const object = COMMIT_ID.test(commit) ? await repository.readObject(commit) : null;
      known.set(commit, object?.type === "commit" ? await changedSince(repository, object.id, root) : null);
    }
    return known.get(commit) ?? null;
  };
}

function pendingOf(workspace: Workspace, ship: Ship, changed: readonly string[]): Pending {
  const paths = changed
    .filter(waitsToShip(workspace, ship))
    .flatMap((path) => inWorkspace(workspace, path) ?? []);
  return { files: paths.length, paths: paths.sort(compareText).slice(0, PATHS_LISTED) };
}

function rowOf([{ name }, { op, serving, pending }]: [Member, ShipStatus]): string[] {
  if (!serving) return [name, op, "nothing yet", "-", "-"];
  const waiting = pending ? count(pending.files, "file") : "unknown: this clone lacks that commit";
  return [name, op, serving.commit.slice(0, 12), serving.actor, waiting];
}

async function statusSection(
  { plugin, ledger, histories }: Injected<typeof services>,
  { workspace }: StatusContext,
): Promise<StatusSectionContent> {
  const findChanges = changesFinder(histories.of(plugin.git.open(workspace.root)), workspace);
  const findServing = await servingFinder(ledger, workspace);
  const ships = new Map<Member, ShipStatus>();
  for (const { member, value: ship } of workspace.values(shipField)) {
    if (!member) continue;
    const { op, gate = "ship", env = "box", bookkeeping = [] } = ship;
    const serving = await findServing(member, env);
    const changed = serving && (await findChanges(serving.commit));
    const pending = changed && pendingOf(workspace, ship, changed);
    ships.set(member, { op, gate, env, bookkeeping, serving, pending, ...extensionsOf(ship) });
  }
  return {
    box: (member) => ({ ship: ships.get(member) ?? null }),
    text: (style) => table(style, ["SHIPS", "OP", "SERVING", "BY", "PENDING"], [...ships].map(rowOf)),
  };
}

export default inject(services, statusSection);
