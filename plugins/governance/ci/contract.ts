import { defineCommand, defineEvent, defineExtensionPoint, defineField } from "chant-host/plugin";
import type { Awaitable, CommandToken, EventToken, ExtensionPoint, FieldToken } from "chant-host/plugin";

export type Phase =
  readonly string[] | { readonly runs: readonly string[]; readonly skipped?: "pass" | "fail" };

export interface Green {
  readonly branch: string;
  readonly window?: string;
  readonly phases: Readonly<Record<string, Phase>>;
  readonly require: readonly string[];
}

export const ciField: FieldToken<{ readonly green?: Green }> = defineField("/ci");

export interface ResolvedPhase {
  readonly name: string;
  /** Patterns for check-run names. */
  readonly runs: readonly string[];
  readonly skipped: "pass" | "fail";
}

/** `ci.green` with its defaults filled in. */
export interface GreenPolicy {
  readonly branch: string;
  readonly window: string;
  readonly phases: readonly ResolvedPhase[];
  readonly require: readonly string[];
}

/** One attempt at a check, in GitHub's words. */
export interface CheckRun {
  readonly name: string;
  /** For a job that is still to start, whose name may not be known in full: each `*` in it stands for any text. */
  readonly isPattern?: boolean;
  /** Among runs of one name and one `job`, the highest is the latest attempt. */
  readonly id: number;
  /** Tells apart jobs that share a name, which must all pass. */
  readonly job?: string;
  /** Such as `success`, `skipped` or `failure`. Null until it has finished. */
  readonly conclusion: string | null;
  readonly url: string | null;
}

export interface ForgeClient {
  /**
   * At least the latest attempt of every job on a commit. It must throw a `ChantError` rather than give only some.
   * Runs whose name `isJudged` denies are only shown, so they are worth no further request.
   * Nor is any other job, once `suffice` holds for the latest attempts of some.
   */
  checkRuns(
    commit: string,
    isJudged?: (name: string) => boolean,
    suffice?: (runs: readonly CheckRun[]) => boolean,
  ): Promise<readonly CheckRun[]>;
}

export interface ForgeContext {
  /** The branch whose commits are judged. */
  readonly branch: string;
  /** Tells the user something, such as of a wait. */
  note(line: string): void;
}

/** Connects with what the environment holds. */
export type Forge = (context: ForgeContext) => Awaitable<ForgeClient>;

/** A forge's name is what `--forge` takes. */
export const forgePoint: ExtensionPoint<Forge> = defineExtensionPoint("ci.forge");

export type Verdict = "pass" | "fail" | "undecided";

export interface JudgedPhase {
  readonly name: string;
  readonly required: boolean;
  readonly verdict: Verdict;
  /** The latest attempts, in the order of the patterns and then by name. */
  readonly runs: readonly (CheckRun & { readonly verdict: Verdict })[];
  /** The patterns that no run matches. */
  readonly unmatched: readonly string[];
}

export interface TickedCommit {
  readonly sha: string;
  /** `revoked` for one that had the revoked tag already, whose runs are not read. */
  readonly verdict: Verdict | "revoked" | "unread";
  /** Its runs were not read, since it has the green tag and a newer commit passes. */
  readonly settled?: true;
  /** Why the runs of an `unread` commit could not be read. */
  readonly error?: { readonly code: string; readonly message: string; readonly remedy: string | null };
  /** The tag that was due. */
  readonly tag: string | null;
  /** `raced` if another tick pushed that tag first. */
  readonly result: "pushed" | "planned" | "raced" | null;
}

export interface TickDocument {
  readonly branch: string;
  readonly window: string;
  readonly remote: string;
  readonly dryRun: boolean;
  /** Newest first. */
  readonly commits: readonly TickedCommit[];
}

export interface TickInput {
  readonly forge?: string;
  /** Reads the runs of settled commits too. */
  readonly all?: boolean;
  readonly dryRun?: boolean;
}

export const tickCommand: CommandToken<TickInput, TickDocument> = defineCommand("ci tick");

export interface CiStatusDocument {
  readonly commit: string;
  readonly verdict: Verdict;
  /** Whether this clone has each tag. */
  readonly tags: { readonly green: boolean; readonly revoked: boolean };
  readonly phases: readonly JudgedPhase[];
  /** The latest attempts that no phase's pattern matches. */
  readonly otherRuns: readonly CheckRun[];
}

export const ciStatusCommand: CommandToken<{ rev?: string; forge?: string }, CiStatusDocument> =
  defineCommand("ci status");

export interface LastGreenDocument {
  readonly workspace: { readonly name: string; readonly root: string; readonly file: string };
  readonly branch: string;
  readonly ref: string;
  readonly commit: {
    readonly sha: string;
    readonly tag: string;
    /** Null for a lightweight tag. */
    readonly tagged: string | null;
    readonly committed: string;
  } | null;
}

export const lastGreenCommand: CommandToken<object, LastGreenDocument> = defineCommand("ci last-green");

export interface CiInitInput {
  readonly forge?: "github" | "gitlab";
  /** Also writes a pre-commit hook. */
  readonly hook?: boolean;
  readonly dryRun?: boolean;
}

export interface CiInitFile {
  /** From the git root. */
  readonly path: string;
  /** `kept` if something else is there. */
  readonly result: "written" | "planned" | "unchanged" | "kept";
  readonly content: string;
}

export interface CiInitDocument {
  readonly forge: string;
  readonly packageManager: string;
  readonly files: readonly CiInitFile[];
}

export const ciInitCommand: CommandToken<CiInitInput, CiInitDocument> = defineCommand("ci init");

export interface TaggedCommit {
  readonly branch: string;
  readonly sha: string;
  readonly tag: string;
}

/** These fire in the tick that pushes the tag. */
export const commitGreenEvent: EventToken<TaggedCommit> = defineEvent("ci.green");
export const commitRevokedEvent: EventToken<TaggedCommit> = defineEvent("ci.revoked");
