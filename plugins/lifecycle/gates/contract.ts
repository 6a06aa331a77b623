/** @unstable It serves the built-ins, and may change in any release. Its commands' JSON does not. */
import type { GateRule, Seal } from "chant-host/contracts/identity";
import type { SyncResult } from "chant-host/contracts/ledger";
import { defineCommand, defineEvent, defineExtensionPoint, defineService } from "chant-host/plugin";
import type { CommandToken, EventToken, ExtensionPoint, LedgerChange, ServiceToken } from "chant-host/plugin";

export type Quorum = {
  readonly count: number;
  /** Each approver must hold one of these. */
  readonly roles?: readonly string[];
};

type GateLine = {
  readonly version: 1;
  /** An Op, or a component. */
  readonly op: string;
  readonly gate: string;
  readonly timestamp: string;
  readonly planDigest?: string;
  /** Only a component's gate has one. */
  readonly environment?: string;
  readonly url?: string;
  readonly origin?: string;
};

export type PendingLine = GateLine & {
  readonly kind: "pending";
  readonly expiresAt: string;
  readonly description?: string;
  readonly runId?: string;
  readonly approval?: { readonly quorum?: Quorum };
  readonly neverOverMcp?: boolean;
  /** The run `runId` succeeded through the gate, which spends every approval before this line. */
  readonly spent?: true;
};

export type ResolutionLine = GateLine & {
  readonly kind?: "resolution";
  readonly resolvedBy: string;
  readonly approver?: { readonly kind: "human" | "agent"; readonly roles?: readonly string[] };
  readonly note?: string;
  readonly relayedBy?: string;
  readonly seal?: { readonly [Key in keyof Seal]: Seal[Key] };
  readonly sameOriginOverride?: boolean;
};

/** The remote's default branch, whose rules bind a run as well as base's. */
export interface Published {
  /** False if the remote did not answer, so that this is what the clone last saw. */
  readonly isCurrent: boolean;
  /** Null if base is that commit, or there is no such branch. `remedy` says how to bring the two together. */
  readonly apart: { readonly commit: string; readonly name: string; readonly remedy: string } | null;
}

export interface GateRequest {
  /** The directory whose ledger holds the gate. */
  readonly dir: string;
  readonly op: string;
  readonly gate: string;
  readonly runId: string;
  readonly environment?: string;
  readonly planDigest?: string;
  /** Definitions of what will run that base does not have. A signed gate's plan then covers them too. */
  readonly unreviewed?: readonly object[];
  /** A signed gate's plan also covers uncommitted files, but for those at or below these absolute paths. */
  readonly exempt?: readonly string[];
  readonly published?: Published;
  readonly description?: string;
  readonly quorum?: Quorum;
  /** How long a new pending line lives, and at most any approval. The default is 48 hours. */
  readonly timeoutMs?: number;
}

interface ReachedGate {
  /** Those that count, one for each approver. */
  readonly approvals: readonly ResolutionLine[];
  /** What went wrong with the fetch. */
  readonly warning: string | null;
}

export interface PassedGate extends ReachedGate {
  readonly passed: true;
  /** The line that spends the approvals. Write it once the run has succeeded. */
  spend(): LedgerChange;
  /** Frees the approvals for another run, when this one did not succeed. Says why, if they stay used. */
  giveBack(): Promise<string | null>;
}

export interface WaitingGate extends ReachedGate {
  readonly passed: false;
  /** The commit and files that base does not have, which a signed gate's plan covers too. In words. */
  readonly beyondBase?: readonly string[];
  /** What changed since an approval that names another plan, as far as this checkout knows. In words. */
  readonly changed?: readonly string[];
  readonly pending: PendingLine;
  readonly needed: number;
  /** Why each further approval of this gate does not count. */
  readonly ignored: readonly string[];
  /** The command line that approves it. */
  readonly approve: string;
}

/** Every rule comes from base. */
export interface Gates {
  /**
   * Fetches and decides. Passing claims the approvals, on the remote if the gate is signed, so that no other run
   * passes on them. A gate that does not pass has a live pending line afterwards, which the caller pushes.
   */
  reach(request: GateRequest): Promise<PassedGate | WaitingGate>;
  /** Whether `identity.gates` names the gate. */
  isSigned(gate: string): Promise<boolean>;
  /** What `identity.gates` asks of the gate where the command runs, or in the workspace that holds `dir` at base or `at`. */
  ruleOf(gate: string, dir?: string, at?: string): Promise<GateRule | undefined>;
}

export const gatesService: ServiceToken<Gates> = defineService("gates.service");

/** Says whether a name is an Op's, where the command runs. Any other is taken for a component, whose gates have environments. */
export const opNamesPoint: ExtensionPoint<(name: string) => Promise<boolean>> =
  defineExtensionPoint("gates.op-names");

export interface OpQuorum {
  /** The absolute path of the Op's directory. */
  readonly dir: string;
  readonly op: string;
  readonly gate: string;
  readonly quorum: Quorum;
}

/** The quorums that the Ops of a commit ask for, which may have risen since a run wrote its request. */
export const opQuorumsPoint: ExtensionPoint<(commit: string) => Promise<OpQuorum[]>> =
  defineExtensionPoint("gates.op-quorums");

export interface ApproveInput {
  readonly op: string;
  readonly gate: string;
  readonly actor?: string;
  readonly approver?: string;
  readonly plan?: string;
  readonly env?: string;
  readonly sign?: string | true;
  readonly relayedBy?: string;
  readonly note?: string;
  readonly url?: string;
  readonly role?: readonly string[];
  readonly agent?: boolean;
  readonly allowSameOrigin?: boolean;
  readonly expire?: boolean;
}

export interface ApproveDocument {
  /** The line written. Null if `--expire` found nothing live. */
  readonly record: ResolutionLine | PendingLine | null;
  /** How many approvals count now, and how many the gate needs. */
  readonly approvals: number;
  readonly needed: number;
  readonly push: SyncResult | null;
  readonly warnings: readonly string[];
}

export const approveCommand: CommandToken<ApproveInput, ApproveDocument> = defineCommand("approve");

/** A run has asked for an approval. `approve` is the command line that gives it. */
export const gateWaitingEvent: EventToken<{
  op: string;
  gate: string;
  expiresAt: string;
  needed: number;
  approve: string;
}> = defineEvent("gates.waiting");

export const gateApprovedEvent: EventToken<{
  op: string;
  gate: string;
  by: string;
  approvals: number;
  needed: number;
}> = defineEvent("gates.approved");
