import type { JsonObject } from "../model/json.ts";
import { defineService } from "../tokens.ts";
import type { ServiceToken } from "../tokens.ts";

export interface PlannedFile {
  /** An absolute path. Missing directories are created. */
  readonly path: string;
  /** Null deletes the file. */
  readonly content: string | Uint8Array | null;
  /** What the plan was made from, with null for no file. Anything else there fails with `write-conflict`. */
  readonly expected?: string | Uint8Array | null;
  /** Without it, an existing file keeps its mode. */
  readonly mode?: number;
  /**
   * For a file that can be made again, written under a lock. It is still replaced atomically, but is not
   * flushed to disk, and a symbolic link in its place is replaced, not followed.
   */
  readonly regenerable?: boolean;
  /** What the writer knows of the change, for guards. */
  readonly facts?: JsonObject;
}

/** What a command knows of the files that an option such as `-o` names. */
export interface Outputs {
  /** The absolute paths of the files that the command read. None of them is replaced. */
  readonly inputs?: readonly string[];
  /** Whether this content is surely an earlier output of the command. The host knows those that it wrote itself. */
  readonly recognises?: (content: Buffer) => boolean;
}

export interface WritePlan {
  /** What is being done, such as `member add`. */
  readonly action: string;
  /** The principal whom the write is attributed to. */
  readonly by?: string;
  /** Plans and guards, and writes nothing. */
  readonly dryRun?: boolean;
  readonly files: readonly PlannedFile[];
  /**
   * Give it, if only as `{}`, when the user chose the paths. The write then fails with `usage-invalid` if one
   * is a config, git or trust file, or holds anything but an earlier output.
   */
  readonly outputs?: Outputs;
}

export interface FileChange {
  readonly path: string;
  readonly before: Buffer | null;
  readonly after: Buffer | null;
  readonly facts: JsonObject;
}

export interface Writer {
  /**
   * Replaces each file atomically, in order, and undoes the earlier ones if one fails. A file that would
   * not change is left alone. For a governed plugin, the plan first passes `writeGuardHook`.
   * A file inside a nested workspace fails with `nested-workspace`.
   */
  apply(plan: WritePlan): Promise<readonly FileChange[]>;
  /** Only asks the guards, about files that the caller keeps somewhere else. Fails with the first veto. */
  guard(plan: Omit<WritePlan, "files">, changes: readonly FileChange[]): Promise<void>;
  /**
   * Judges an absolute path as `apply` judges `outputs`, for a file that the caller writes itself, such as
   * a log. `recognises` is given its first 64 KiB.
   */
  guardOutput(path: string, outputs?: Outputs): Promise<void>;
  /** Fails with `nested-workspace` if an absolute path is inside one. Call it before running anything there. */
  refuseNested(...paths: readonly string[]): Promise<void>;
  /** Runs `work` while no other process holds the lock named by this absolute path. Fails with `write-lock-timeout`. */
  withLock<Result>(path: string, work: () => Promise<Result>): Promise<Result>;
}

export const writerService: ServiceToken<Writer> = defineService("host.writer");

/** What a plugin provides to the host, which asks it for each plugin's writer by that plugin's id. */
export const writersService: ServiceToken<(owner: string) => Writer> = defineService("host.writers");
