import {
  defineCommand,
  defineEvent,
  defineExtensionPoint,
  defineField,
  defineService,
} from "chant-host/plugin";
import type {
  CommandToken,
  EventToken,
  ExtensionPoint,
  FieldToken,
  JsonObject,
  Member,
  ServiceToken,
  Tree,
  Workspace,
} from "chant-host/plugin";

export interface DeclaredRecordKind {
  /** The kind file, from the member's directory, or from the workspace root at the top level. */
  readonly kind: string;
  readonly name?: string;
}

export const recordsField: FieldToken<readonly DeclaredRecordKind[]> = defineField("/records");
export const memberRecordsField: FieldToken<readonly DeclaredRecordKind[]> =
  defineField("/members/*/records");
export const quorumField: FieldToken<number> = defineField("/quorum");

export interface Reason {
  readonly code: string;
  readonly message: string;
}

// Kinds

/** Names a top-level key of a record. */
export interface FieldChoice {
  readonly field: string;
}

export interface SessionBlock {
  readonly verdicts: string;
  readonly seal: string;
  readonly subjects: { readonly kind: string };
  readonly openedRev?: string;
  readonly closedRev?: string;
  readonly closedOn?: string;
}

export interface WorkBlock {
  readonly needs: string;
  readonly implements: string;
  readonly closedOn: string;
  readonly decisions: string;
  readonly open: string;
  readonly done: string;
  readonly tier?: FieldChoice & { readonly tiers: readonly string[] };
  readonly attempts?: FieldChoice & { readonly max: number };
  readonly answers?: string;
  readonly contract?: FieldChoice & { readonly kind: string };
  readonly acceptance?: FieldChoice & { readonly implementer: string };
}

export interface SchemaFile {
  readonly id: string;
  readonly path: string;
}

/** What a kind file exports as `recordKind`. Its paths start at the kind file's directory. */
export interface RecordKindDefinition {
  readonly name: string;
  readonly location: { readonly dir: string; readonly match: string };
  readonly format: "markdown-front-matter" | "json";
  readonly schema: SchemaFile & { readonly refs?: readonly SchemaFile[] };
  readonly idField?: string;
  readonly idFrom?: "sha256";
  readonly stateField?: string;
  readonly states?: readonly string[];
  readonly closedStates?: readonly string[];
  readonly approval?: Readonly<Record<string, number>>;
  readonly supersedes?: FieldChoice & { readonly key?: string };
  readonly remediates?: FieldChoice & { readonly key: string };
  readonly pins?: FieldChoice;
  readonly constrains?: FieldChoice;
  readonly outOfScope?: FieldChoice;
  readonly proposedBy?: FieldChoice;
  readonly source?: FieldChoice;
  readonly reviews?: FieldChoice & { readonly decider: string; readonly ratified?: string };
  readonly seal?: FieldChoice;
  readonly spec?: boolean;
  readonly session?: SessionBlock;
  readonly work?: WorkBlock;
  readonly answers?: { readonly points: string };
}

/** A kind file that loaded. Its paths are from the workspace root. */
export interface RecordKind {
  /** The kind file's own name for it. */
  readonly name: string;
  readonly file: string;
  /** The directory that holds its records. */
  readonly dir: string;
  /** `work` with a work block, else `decision` with `constrains`, else `other`. */
  readonly role: "work" | "decision" | "other";
  readonly definition: RecordKindDefinition;
  readonly schema: JsonObject;
  /** The files that the kind was read from. */
  readonly tree: Tree;
  /** Whether a path is one of its record files. */
  holds(path: string): boolean;
}

/** One entry of a `records` list. It has either `kind` or `reason`. */
export interface KindEntry {
  /** Null for the workspace's own kinds. */
  readonly member: Member | null;
  /** The kind file, from the workspace root. */
  readonly path: string;
  readonly pointer: string;
  /** The declared name, else the kind's own. */
  readonly name: string | null;
  /** What rules may call it: the declared name and the kind's own. */
  readonly names: readonly string[];
  readonly kind: RecordKind | null;
  readonly reason: Reason | null;
}

// Records

export interface PinnedFile {
  readonly path: string;
  readonly sha256: string;
}

export interface StoredRecord {
  /** Null if the file can't be parsed. */
  readonly id: string | null;
  /** From the workspace root. */
  readonly path: string;
  readonly state: string | null;
  readonly data: JsonObject | null;
  /** What verdicts and `--expect` are bound to. */
  readonly digest: string | null;
  readonly valid: boolean;
  readonly reasons: readonly Reason[];
  readonly warnings: readonly Reason[];
  readonly closed: boolean;
  /** Its state ranks above 0, or is closed where the kind has no ranks. */
  readonly approved: boolean;
  /** Valid, not superseded, and an unclosed work item, an approved decision or of another role. */
  readonly current: boolean;
  /** The ids it names, whether or not the links hold. */
  readonly supersedes: readonly string[];
  readonly supersededBy: string | null;
  readonly remediatedBy: readonly string[];
  /** As written, such as `member:app` or `path:app/src`. */
  readonly constrains: readonly string[];
  /** Paths from the workspace root, without a `path:` prefix. */
  readonly outOfScope: readonly string[];
  readonly pins: readonly PinnedFile[];
}

export interface RecordSet {
  readonly kind: RecordKind;
  /** The files that the records were read from. */
  readonly tree: Tree;
  /** In order of path. */
  readonly records: readonly StoredRecord[];
  get(id: string): StoredRecord | undefined;
}

export interface Asset extends PinnedFile {
  /** The file's hash now, or null if it is absent. */
  readonly actual: string | null;
  readonly state: "pinned" | "drifted" | "missing" | "stale";
}

export type RecordVerb = "new" | "amend" | "review" | "close" | "delete";

/** A change that another plugin makes to one record. */
export interface FieldUpdate {
  /** What is being done, such as `points answer`. */
  readonly action: string;
  /** As `--kind` names it. Without it, the one declared kind that has the block. */
  readonly kind?: string;
  /** The block that the kind file must have, such as `answers`. */
  readonly block: keyof RecordKindDefinition;
  readonly id: string;
  readonly by?: string;
  /** Everyone whom the change names, for guards. */
  readonly principals?: readonly string[];
  readonly dryRun?: boolean;
  /** Given the record as it stands while the lock is held. Each key replaces a whole field. */
  fields(record: StoredRecord, kind: RecordKind): Promise<JsonObject>;
}

export interface Records {
  /** The declared kinds, the workspace's own first. They are read from the workspace's own tree. */
  kinds(workspace: Workspace): Promise<readonly KindEntry[]>;
  /** The declared kind that a path from the workspace root is a record file of. */
  kindAt(kinds: readonly KindEntry[], path: string): KindEntry | undefined;
  /** Loads a kind file by its path in a tree. Fails with `kind-unreadable`, `kind-invalid` or a `schema-` code. */
  load(tree: Tree, file: string): Promise<RecordKind>;
  /** The kind that a `--kind` names: a file from the current directory, a declared name or a file's stem. */
  select(workspace: Workspace, name: string): Promise<RecordKind>;
  /** The kind that another one names by a path from its own directory. */
  related(kind: RecordKind, path: string): Promise<RecordKind>;
  /** Every record of a kind, by default from the kind's own tree. Fails with `location-missing` or `schema-invalid`. */
  read(kind: RecordKind, tree?: Tree): Promise<RecordSet>;
  /** The state of each file that a record pins. */
  assets(set: RecordSet, record: StoredRecord): Promise<readonly Asset[]>;
  /** A record file's fields, or null if it can't be parsed. */
  parse(kind: RecordKind, content: Buffer): JsonObject | null;
  /** What a change of a record file amounts to. Null content is no file. */
  verbOf(kind: RecordKind, before: Buffer | null, after: Buffer | null): RecordVerb;
  /** Edits a record under the lock and through the guards. Resolve the service from a governed plugin. */
  update(update: FieldUpdate): Promise<AmendDocument & { readonly data: JsonObject }>;
}

export const recordsService: ServiceToken<Records> = defineService("records.service");

export interface Acceptance {
  readonly item: string;
  readonly state: string | null;
  readonly met: number;
  readonly total: number;
}

/** What an aspect adds to the output of `workspace records`. */
export interface Annotations {
  readonly document?: object;
  record(record: StoredRecord): {
    readonly fields: object;
    readonly warnings: readonly Reason[];
    /** A few words for the text form. */
    readonly note: string;
  };
}

/** Gives meaning to a block of a kind file. The contribution's name is the block's key, such as `work`. */
export interface KindAspect {
  annotate(set: RecordSet, workspace: Workspace | null): Promise<Annotations>;
  /** For `workspace ls`. Null if the kind has no criteria. */
  acceptance(kind: RecordKind): Promise<readonly Acceptance[] | null>;
}

export const kindAspectPoint: ExtensionPoint<KindAspect> = defineExtensionPoint("records.kind-aspect");

/** A record was written. The path is from the git root. */
export const recordWrittenEvent: EventToken<{ action: string; kind: string; id: string; path: string }> =
  defineEvent("records.written");

// Commands

export interface ListRecordsInput {
  readonly kind?: string;
  readonly id?: string;
  readonly current?: boolean;
  readonly uncommitted?: boolean;
  readonly since?: string;
  readonly at?: string;
  readonly base?: string;
  readonly require?: "attested";
}

export interface SealReport {
  readonly attested: boolean | null;
  readonly attestation: { readonly code?: string; readonly message: string; readonly key?: string };
}

export interface JudgedVerdict extends SealReport {
  readonly index: number;
  readonly principal: string;
  readonly reviewer: string;
  readonly verdict: string;
  readonly digest: string | null;
  readonly reason?: Reason;
}

export interface Quorum {
  readonly need: number;
  readonly needFrom: "declaration" | "default";
  readonly agreed: number;
  readonly counted: readonly JudgedVerdict[];
  readonly notCounted: readonly JudgedVerdict[];
  readonly openConcerns: readonly JudgedVerdict[];
  readonly met: boolean;
  readonly metWithObjections: boolean;
}

export interface RecordProvenance {
  readonly level: string;
  readonly commit: string | null;
  readonly reason: string | null;
  readonly principal?: string;
}

export interface ListedRecord extends Partial<SealReport> {
  readonly id: string | null;
  /** From the git root. */
  readonly path: string;
  readonly state: string | null;
  readonly valid: boolean;
  readonly reasons: readonly Reason[];
  readonly supersededBy: string | null;
  readonly data: JsonObject | null;
  readonly provenance: RecordProvenance;
  readonly assets: readonly Asset[];
  readonly warnings: readonly Reason[];
  readonly digest: string | null;
  readonly quorum?: Quorum;
  /** What aspects add. */
  readonly [key: string]: unknown;
}

export interface KindSummary {
  readonly name: string;
  /** The schema's id. */
  readonly schema: string;
  /** From the git root. */
  readonly file: string;
}

export interface TrustSummary {
  readonly base: string | null;
  readonly baseFrom: string | null;
  /** Whether base has a signers file. */
  readonly active: boolean;
  readonly signersPath: string | null;
  readonly problems: readonly string[];
}

export interface KindDocument {
  readonly kind: KindSummary & { readonly format: string };
  readonly at: string | null;
  readonly workspaceRoot: string;
  readonly current: boolean;
  readonly trust: TrustSummary;
  readonly records: readonly ListedRecord[];
  readonly summary: Readonly<Record<"total" | "valid" | "invalid" | "superseded", number>>;
  readonly [key: string]: unknown;
}

export type DeclaredKindDocument = (KindDocument | { readonly error: Reason }) & {
  readonly declared: { readonly member: string | null; readonly path: string; readonly name: string | null };
};

/** The current records of the kinds marked `spec`. */
export interface Spec {
  readonly kinds: readonly DeclaredKindDocument["declared"][];
  readonly records: readonly (Pick<ListedRecord, "id" | "path" | "state" | "valid" | "digest" | "assets"> & {
    readonly kind: string;
  })[];
}

export interface AllKindsDocument {
  readonly kinds: readonly DeclaredKindDocument[];
  /** With `--current`. */
  readonly spec?: Spec;
}

export const listRecordsCommand: CommandToken<ListRecordsInput, KindDocument | AllKindsDocument> =
  defineCommand("workspace records");

export interface WriteInput {
  readonly kind?: string;
  readonly dryRun?: boolean;
}

export interface SignInput {
  /** A key file, or true for git's signing key. */
  readonly sign?: string | boolean;
}

export interface EditInput extends WriteInput {
  readonly id: string;
  /** The digest that the record must still have. */
  readonly expect?: string;
}

export interface NewRecordInput extends WriteInput, SignInput {
  /** A JSON file, or `-` for the terminal's input. */
  readonly from: string;
  readonly prefix?: string;
  readonly by?: string;
  /** JSON naming the MCP client that asks. The record must be in the opening state, and its source is stamped. */
  readonly mcpClient?: string;
}

export interface AmendInput extends EditInput, SignInput {
  /** A JSON file, or `-` for the terminal's input. */
  readonly set: string;
  /** Sets the kind's decider field. */
  readonly decider?: string;
}

export interface ReviewInput extends EditInput, SignInput {
  readonly verdict: "agree" | "dissent" | "abstain";
  readonly by: string;
  readonly note?: string;
  readonly session?: string;
}

export interface WriteDocument {
  readonly kind: KindSummary;
  /** From the git root. */
  readonly path: string;
  readonly id: string;
  readonly digest: string;
  readonly dryRun: boolean;
  readonly warnings: readonly Reason[];
  /** On a dry run. */
  readonly text?: string;
}

export interface AmendDocument extends WriteDocument {
  readonly changed: readonly string[];
  readonly sealDropped?: boolean;
}

export interface ReviewDocument extends WriteDocument {
  readonly review: JsonObject;
  readonly session?: { readonly id: string; readonly path: string };
}

export interface CloseDocument extends WriteDocument {
  readonly changed: readonly string[];
  readonly seal: { readonly field: string; readonly digest: string };
  readonly closedRev: string | null;
}

export const newRecordCommand: CommandToken<NewRecordInput, WriteDocument> =
  defineCommand("workspace records new");
export const amendRecordCommand: CommandToken<AmendInput, AmendDocument> =
  defineCommand("workspace records amend");
export const reviewRecordCommand: CommandToken<ReviewInput, ReviewDocument> =
  defineCommand("workspace records review");
export const closeRecordCommand: CommandToken<EditInput, CloseDocument> =
  defineCommand("workspace records close");
export const pinFileCommand: CommandToken<{ path: string }, PinnedFile> =
  defineCommand("workspace records pin");

export interface InitKindsInput {
  /** Names of stock kinds. The default is `decision`. */
  readonly kinds?: readonly string[];
  readonly by?: string;
  readonly dryRun?: boolean;
}

export interface InitKindsDocument {
  /** The kind files that were added to the declaration. */
  readonly declared: readonly string[];
  /** The files that were written, from the git root. */
  readonly paths: readonly string[];
  readonly dryRun: boolean;
}

export const initKindsCommand: CommandToken<InitKindsInput, InitKindsDocument> =
  defineCommand("workspace records init");
