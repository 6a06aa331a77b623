import { defineCommand, defineExtensionPoint, defineField, defineService } from "chant-host/plugin";
import type { CommandToken, ExtensionPoint, FieldToken, Repository, ServiceToken } from "chant-host/plugin";
import type { Bytes } from "chant-host/plugin-kit";

export interface SecretsSettings {
  /** Values that look like secrets and are none. Only base's list counts. */
  readonly allow?: readonly { readonly sha256: string; readonly because: string }[];
}

export const secretsField: FieldToken<SecretsSettings> = defineField("/x-secrets");

/** Where a secret stands, and what it is. */
export interface Sighting {
  /** Null, like `column`, in binary content and for a file that is secret as a whole. */
  readonly line: number | null;
  readonly column: number | null;
  /** A noun phrase, such as "a GitHub token". */
  readonly what: string;
  /** What an exception names. A weak password can be guessed from it, so keep it out of messages. */
  readonly sha256: string;
}

/** A file that must not leave the machine. */
export interface Withheld {
  readonly path: string;
  /** It reads on from the path, as in "holds a GitHub token on line 3". It has none of a secret's value. */
  readonly reason: string;
}

/** One path of git's raw diff. On a side that lacks the file, the mode and id are zeros. */
export interface GitChange {
  /** From the git root. */
  readonly path: string;
  readonly before: { readonly mode: string; readonly id: string };
  readonly after: { readonly mode: string; readonly id: string };
}

export interface ScreenedCommit {
  readonly parents: readonly string[];
  /** What it adds to its parents and must not leave. Its message is named as the path "the message". */
  readonly withheld: readonly Withheld[];
  /** The ids of the Git LFS objects that it adds and this clone has. They were screened in place of their pointers. */
  readonly lfsObjects: readonly string[];
}

/** Every method knows the patterns that plugins add, and passes what base allows. */
export interface Screen {
  /** The secrets in text, binary content or an archive, in order. Its path, from the git root, says how to read it. */
  scan(path: string, content: Bytes): Promise<Sighting[]>;
  /** Which of these files must stay. Paths are from `dir`. `contents` has any that will leave as other bytes than are on disk. */
  files(dir: string, paths: readonly string[], contents?: ReadonlyMap<string, Buffer>): Promise<Withheld[]>;
  /** Why each change must stay, of those that must. A secret that any of them had before is no news. */
  changes<Change extends GitChange>(
    repository: Repository,
    changes: readonly Change[],
  ): Promise<Map<Change, string>>;
  /**
   * Each commit that the tips reach, but for those that `known` or a branch of `remotes` does. Children come first.
   * Left out, `remotes` is the default remote.
   */
  commits(
    repository: Repository,
    tips: readonly string[],
    known?: readonly string[],
    remotes?: readonly string[],
  ): Promise<Map<string, ScreenedCommit>>;
  /** A sentence that tells users how to clear a false alarm. Show it with what is withheld. */
  readonly howToAllow: string;
}

export const screenService: ServiceToken<Screen> = defineService("secrets.screen");

export interface SecretPattern {
  /** A noun phrase, such as "an Acme deploy key". */
  readonly what: string;
  /** The source of a regular expression that matches the whole value. It is case-sensitive, and tried on every file. */
  readonly pattern: string;
}

/** Further shapes of secret. A `dataOnly` contribution gives one as its `data`, and needs no code. */
export const patternPoint: ExtensionPoint<SecretPattern> = defineExtensionPoint("boxes.secret-pattern");

export interface ScanInput {
  readonly paths?: readonly string[];
}

export interface ScanDocument {
  /** How many were read. */
  readonly files: number;
  /** Paths are from the current directory. */
  readonly findings: readonly (Sighting & { readonly path: string })[];
}

export const scanCommand: CommandToken<ScanInput, ScanDocument> = defineCommand("secrets scan");
