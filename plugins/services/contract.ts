import { defineCommand, defineExtensionPoint, defineField } from "chant-host/plugin";
import type {
  Awaitable,
  CommandToken,
  ExtensionPoint,
  FieldToken,
  Member,
  Workspace,
} from "chant-host/plugin";

export interface Service {
  readonly name: string;
  readonly cmd: string;
  readonly needs?: readonly string[];
  readonly httpPort?: number;
  readonly duration?: string;
  readonly health?: string;
  readonly optional?: boolean;
}

export const servicesField: FieldToken<readonly Service[]> = defineField("/members/*/box/services");

/** A service as a supervisor is asked to create it, with its variables expanded. */
export interface Definition {
  readonly name: string;
  readonly program: string;
  readonly args: readonly string[];
  readonly needs: readonly string[];
  readonly httpPort: number | null;
  readonly duration?: string;
}

/** A service as a supervisor has it. A field that is left out is not compared. */
export interface ListedService extends Partial<Omit<Definition, "duration">> {
  readonly name: string;
  /** `running`, `stopped`, `stopping` and `failed` have a meaning. Any other word is only shown. */
  readonly status: string;
  /** The program and its arguments joined by spaces, from a supervisor that can't tell them apart. */
  readonly commandLine?: string;
}

/** Runs services. A call that fails throws a `ChantError`, whose message may go on the ledger. */
export interface Supervisor {
  list(): Promise<readonly ListedService[]>;
  /** Why it could not take this definition. Every service is asked about before any is changed. */
  objection?(definition: Definition): string | undefined;
  /** Defines the service, and starts it. */
  create(definition: Definition): Promise<void>;
  delete(name: string): Promise<void>;
  start(name: string): Promise<void>;
  restart(name: string): Promise<void>;
}

export interface SupervisorContext {
  readonly workspace: Workspace;
  readonly member: Member;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly signal: AbortSignal;
}

/** The `supervisor` option of this plugin picks one by name. `sprite-env` is built in. */
export const supervisorPoint: ExtensionPoint<(context: SupervisorContext) => Awaitable<Supervisor>> =
  defineExtensionPoint("services.supervisor");

export interface BoxInput {
  /** The default is the box that holds the working directory, else the only one that declares services. */
  readonly member?: string;
}

export interface ApplyInput extends BoxInput {
  readonly only?: readonly string[];
  readonly start?: boolean;
  readonly restart?: boolean;
  /** The default is true. Nothing is pruned under `only`. */
  readonly prune?: boolean;
  readonly dryRun?: boolean;
}

export type Action = "created" | "replaced" | "started" | "restarted" | "left" | "deleted";

export interface ApplyDocument {
  readonly member: string;
  readonly dryRun: boolean;
  readonly services: readonly { readonly name: string; readonly action: Action }[];
  /** Those created or replaced. */
  readonly applied: readonly string[];
  /** Those started or restarted. */
  readonly started: readonly string[];
  /** What the supervisor has that is not this box's, and was left alone. */
  readonly foreign: readonly string[];
}

export const applyServicesCommand: CommandToken<ApplyInput, ApplyDocument> = defineCommand(
  "workspace box services apply",
);

export interface ObservedService {
  readonly name: string;
  readonly status: "in-sync" | "drifted" | "unknown";
  readonly detail: string;
}

export interface ObserveDocument {
  readonly member: string;
  readonly resources: readonly ObservedService[];
  /** Optional services that the supervisor does not list. */
  readonly skipped: readonly string[];
}

export const observeServicesCommand: CommandToken<BoxInput, ObserveDocument> = defineCommand(
  "workspace box services status",
);

export interface RestartInput extends BoxInput {
  /** The default is `CHANT_CONVERGE_RESOURCE`. */
  readonly name?: string;
}

export interface RestartDocument {
  readonly member: string;
  readonly name: string;
  /** Null for a service with no health URL. */
  readonly healthy: true | null;
}

export const restartServiceCommand: CommandToken<RestartInput, RestartDocument> = defineCommand(
  "workspace box services restart",
);
