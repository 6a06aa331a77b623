import type { LocatedProblem } from "chant-host/contracts/build";
import type { ValuePath } from "chant-host/contracts/fold";
import { defineCommand, defineExtensionPoint } from "chant-host/plugin";
import type { CommandToken, ExtensionPoint, Json } from "chant-host/plugin";

/** An object or a list, which goes on one line if it fits. */
export interface Group {
  readonly brackets: "{}" | "[]";
  readonly entries: readonly { readonly comments: readonly string[]; readonly code: Code }[];
}

/** TypeScript: text as it is, a group, or several of these in a row. */
export type Code = string | Group | readonly Code[];

/** Gives the code for a value that is more than data, such as a reference. */
export type Spelling = (value: Json, path: ValuePath) => Code | undefined;

/** The file being written. A path starts with a document's index, and brings along the comments that stood there. */
export interface Source {
  /** Imports a name, by default from the lexicon, and gives it back. */
  use(name: string, from?: string): string;
  /** Keeps `name` from giving out names that will be imported. */
  reserve(names: Iterable<string>): void;
  /** An identifier that is not taken. It differs from a wanted one only in characters that are no letters or digits. */
  name(wanted: string): string;
  data(value: Json, path: ValuePath, spell?: Spelling): Code;
  /** `from` is where the original has an entry, if it does. */
  object(entries: readonly (readonly [key: string, code: Code, from?: ValuePath])[]): Code;
  list(items: readonly Code[]): Code;
  call(callee: string, ...args: Code[]): Code;
  /** A tagged template, with one span between each two texts. */
  template(tag: string, texts: readonly string[], spans: readonly Code[]): Code;
  /** Adds a `const`. With a path it is exported, under any comments at or below that which are not yet placed. */
  declare(name: string, code: Code, path?: ValuePath): void;
}

export interface Importer {
  /** It is given the documents without their tags, and with every single value as text. */
  recognises(documents: readonly Json[]): boolean;
  /** An unquoted value, where the format's own tools don't read YAML 1.2. */
  scalar?(text: string): Json;
  /** Whether the format's own tools add a line break to a file that stops without one. */
  readonly endsLastLine?: boolean;
  /** A value with a tag such as `!Ref`. Undefined if the format has no such tag. */
  tagged?(tag: string, value: Json): Json | undefined;
  /** `file` is the file's name, and `stem` that without its extension. */
  write(documents: readonly Json[], source: Source, stem: string, file: string): void;
  /** The documents without the differences that mean nothing, such as a list of one for its item. */
  essence(documents: readonly Json[]): Json;
}

/** A contribution's name is its lexicon's. It gives a function that makes the importer. */
export const importerPoint: ExtensionPoint<() => Importer> = defineExtensionPoint("import.format");

export interface ImportInput {
  readonly file: string;
  readonly output?: string;
  readonly force?: boolean;
  readonly dryRun?: boolean;
}

export interface ImportDocument {
  readonly lexicon: string;
  /** From the directory the command runs in. */
  readonly path: string;
  readonly source: string;
  readonly entities: number;
  /** What a build will say about the new source. The original has these faults too. */
  readonly problems: readonly LocatedProblem[];
}

export const importCommand: CommandToken<ImportInput, ImportDocument> = defineCommand("import");
