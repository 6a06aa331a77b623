import { defineEvent, defineService } from "chant-host/plugin";
import type {
  Awaitable,
  EventToken,
  JsonObject,
  LedgerChange,
  Member,
  ServiceToken,
  TreeEntry,
  Workspace,
} from "chant-host/plugin";

/** Whose ledger a directory writes. */
export interface LedgerPlace {
  /** Empty for the top of the branch, else such as `_members/web/`. Paths of your own stores start with it. */
  readonly prefix: string;
  readonly workspace: Workspace | null;
  /** The member of `workspace` that owns the directory. */
  readonly member: Member | null;
}

/** A file of chant's own. `name` is an Op, a digest, a work item, or `[<stack>__]<lexicon>` for a snapshot. */
export type Store =
  | { readonly kind: "releases" | "baseline" | "converge"; readonly env: string }
  | { readonly kind: "runs" | "snapshots"; readonly env: string; readonly name: string }
  | { readonly kind: "gates" | "builds" | "plans" | "leases"; readonly name: string };

export interface Lines<Line = JsonObject> {
  readonly records: readonly Line[];
  readonly malformed: number;
}

export interface Release extends JsonObject {
  readonly component: string;
  readonly env: string;
  readonly digest: string;
  readonly gitSha: string;
  readonly runId: string;
  readonly timestamp: string;
  readonly actor: string;
  readonly approver?: string;
}

export interface LedgerReaders {
  readonly prefix: string;
  readonly members: readonly Member[];
  readonly layout: "flat" | "members";
  readonly shared: boolean;
  /** The member that writes there, or `-` if none does. */
  readonly label: string;
}

/** The branch at one commit. All reads share one git process, so make many at once. */
export interface LedgerSnapshot {
  /** Null while there is no branch. */
  readonly commit: string | null;
  /** A directory's entries. The top is `""`. */
  list(dir: string): Promise<readonly TreeEntry[]>;
  bytes(path: string): Promise<Buffer | null>;
  /**
   * A line that is not a JSON object, or that `accepts` turns down, is counted as malformed. `last` keeps only
   * so many records. Without it, a file over 32 MiB fails with `ledger-unreadable`.
   */
  lines<Line = JsonObject>(
    path: string,
    accepts?: (record: JsonObject) => boolean,
    last?: number,
  ): Promise<Lines<Line>>;
  /** A whole file. Null if it is absent, or not a JSON object. */
  document(path: string): Promise<JsonObject | null>;
  /** The commits made at or after a time in milliseconds, each with the branch as it left it. */
  writesSince(time: number): Promise<readonly { paths: readonly string[]; snapshot: LedgerSnapshot }[]>;
  /** Each component's latest release, in order of component. */
  releases(prefix: string, env: string): Promise<Lines<Release>>;
  /** Where a member's facts are read: under its prefix, or at the top while the branch has nothing there. */
  readPrefix(prefix: string): Promise<string>;
  /** The members, grouped by where their facts are read, and the top even if none reads there. `prefixOf` comes from `Ledger.prefixes`. */
  readers(members: readonly Member[], prefixOf: (member: Member | null) => string): Promise<LedgerReaders[]>;
}

export interface LedgerWriteRequest {
  readonly message: string;
  /** The principal whom the write is attributed to, for guards. */
  readonly by?: string;
  /**
   * They make one commit, whichever members they are for. An appended record gets `version: 1` unless it has
   * a version. A function is asked again whenever another writer got in first, and may throw or give none.
   */
  readonly changes:
    readonly LedgerChange[] | ((snapshot: LedgerSnapshot) => Awaitable<readonly LedgerChange[]>);
}

/** A local commit that could not be replayed. It has left the branch, and `ref` keeps it. */
export interface RefusedWrite {
  readonly ref: string;
  readonly message: string;
  readonly reason: string;
}

export interface SyncResult {
  /** `synced` is also the answer when there was nothing to do. A `rewritten` remote lacks lines that this clone has seen. */
  readonly state: "synced" | "no-remote" | "unreachable" | "rejected" | "rewritten";
  readonly remote: string | null;
  /** The local branch afterwards. */
  readonly commit: string | null;
  /** How many local commits were moved onto the remote's tip. */
  readonly replayed: number;
  readonly refused: readonly RefusedWrite[];
  /** What to tell the user. Null when all went well, or there is no remote at all. */
  readonly warning: string | null;
}

/** Writes take their guards from base, whether or not the caller is governed. */
export interface Ledger {
  /** The default is the directory the command runs in. Fails with the read error of an unreadable declaration. */
  locate(dir?: string): Promise<LedgerPlace>;
  /** Gives the prefix of any member of a workspace, and with null that of the workspace itself. */
  prefixes(workspace: Workspace): Promise<(member: Member | null) => string>;
  /** Fails with `ledger-path-invalid` for a name that can't be part of a path. */
  pathOf(prefix: string, store: Store): string;
  /** The newest state this clone has, or with `remote` the remote's when last seen. It never fetches. */
  read(side?: "remote"): Promise<LedgerSnapshot>;
  /** Whether the later commit still has every line of the earlier. Ask before moving the branch by other means. */
  keepsLines(earlier: string, later: string): Promise<boolean>;
  /** Commits locally, and gives the commit, or null if there were no changes. Follow it with `push`. */
  write(request: LedgerWriteRequest): Promise<string | null>;
  /** Takes in the remote's facts, and replays local ones on top. */
  fetch(): Promise<SyncResult>;
  /** Never forced: a stale push fetches, replays and tries again. A failure leaves the facts stored locally. */
  push(): Promise<SyncResult>;
}

export const ledgerService: ServiceToken<Ledger> = defineService("ledger.service");

export const ledgerWrittenEvent: EventToken<{
  commit: string;
  message: string;
  by: string | null;
  changes: readonly LedgerChange[];
}> = defineEvent("ledger.written");

/** The ref is `refs/chant/lease/<prefix><key>`. A key is an Op's name, or `work/<id>`. */
export interface LeaseName {
  readonly prefix: string;
  readonly key: string;
}

export interface Lease {
  readonly holder: string;
  readonly token: string;
  readonly acquiredAt: string;
  readonly expiresAt: string;
}

export interface ListedLease extends LeaseName, Lease {
  readonly ref: string;
  readonly state: "active" | "expired";
}

export interface LeaseChange {
  readonly ref: string;
  readonly before: ListedLease | null;
  readonly after: Lease | null;
  /** False with no remote too. */
  readonly pushed: boolean;
  readonly warning: string | null;
}

export interface HeldLease {
  readonly token: string;
  /** The lease that this one replaced, which its holder never released. */
  readonly abandoned: Lease | null;
}

export interface Leases {
  /** Every lease that this clone knows of, in order of ref. It never fetches. */
  list(): Promise<readonly ListedLease[]>;
  /**
   * Fetches, asks `decide` what the lease should become (null releases it, and throwing refuses), passes that
   * through the ledger write hook, then swaps the local ref and the remote's. It asks again if someone
   * else got in first. If the remote can't be told, the change stands with a warning, or with `mustPush` is
   * undone and fails with `lease-push-rejected`.
   */
  change(
    name: LeaseName,
    decide: (current: ListedLease | null) => Awaitable<Lease | null>,
    options?: { readonly mustPush?: boolean },
  ): Promise<LeaseChange>;
  /** Runs `work` under an operator lease, renewing it meanwhile. Fails with `lease-held`. `lost` aborts if it is taken. */
  hold<Result>(
    name: LeaseName,
    work: (lost: AbortSignal, held: HeldLease) => Promise<Result>,
  ): Promise<Result>;
}

export const leasesService: ServiceToken<Leases> = defineService("ledger.leases");

export const leaseChangedEvent: EventToken<LeaseName & Omit<LeaseChange, "warning">> =
  defineEvent("ledger.lease-changed");

export interface Claim {
  /** Whatever the claimant called itself, such as a run's id. */
  readonly holder: string | null;
  /** Whether this clone made it. */
  readonly isOwn: boolean;
}

export type ClaimOutcome =
  | { readonly state: "taken" | "lost" }
  | { readonly state: "unreachable" | "rejected"; readonly reason: string };

/**
 * Marks things that may be used once, such as approvals. A claim is the ref `refs/chant/claim/<id>`, so it outlives
 * whatever is done to the branch. An id is 64 hex digits. `Ledger.fetch` and `push` exchange claims with the facts.
 */
export interface Claims {
  /** Those of the ids that this clone knows to be claimed. It never fetches. */
  find(ids: readonly string[]): Promise<ReadonlyMap<string, Claim>>;
  /** Takes all of the ids or none. With `onRemote` the remote must grant them now. Otherwise the next push tells it. */
  take(
    ids: readonly string[],
    holder: string | null,
    options?: { readonly onRemote?: boolean },
  ): Promise<ClaimOutcome>;
  /** Gives up this clone's claims. If the remote has them and can't be told, they stand, and this says why. */
  giveBack(ids: readonly string[]): Promise<string | null>;
}

export const claimsService: ServiceToken<Claims> = defineService("ledger.claims");
