import type { Plugin } from "./plugin.ts";

/** Colours that do nothing when the output is not a terminal or `NO_COLOR` is set. */
export type Style = Readonly<
  Record<"bold" | "dim" | "red" | "green" | "yellow" | "cyan", (text: string) => string>
>;

/** A command's contact with its user. A library caller's is silent unless it supplies its own. */
export interface Terminal {
  /** Whether a person is there to answer a prompt. */
  readonly interactive: boolean;
  readonly style: Style;
  /** Writes a line to stderr. Control characters are shown, not obeyed. */
  note(line: string): void;
  /** Writes to stdout at once and as given, for commands that stream. Others return their output. */
  write(chunk: string | Uint8Array): void;
  /** Replaces the progress line on stderr, which only a terminal shows. Null clears it. */
  progress(line: string | null): void;
  readInput(): Promise<string>;
  /** The lines of stdin as they come, until its end or the signal. */
  readLines(signal: AbortSignal): AsyncIterable<string>;
  /** Asks a yes-or-no question. The answer is no when nobody is there. */
  confirm(question: string): Promise<boolean>;
  /** Shows a list with every box ticked, and gives those left ticked. Null if cancelled, and all when nobody is there. */
  choose(question: string, choices: readonly string[]): Promise<readonly string[] | null>;
}

export interface CommandCall<Input> {
  /** The plugin that handles the command. For a governed command it is as base configures it. */
  readonly plugin: Plugin;
  /** Arguments and options by their camel-case names. `json` is true when JSON was asked for. */
  readonly input: Input & { readonly json?: boolean };
  readonly terminal: Terminal;
  /** Aborted by an interrupt. Once a command has read this, stopping is its own job. */
  readonly signal: AbortSignal;
}

export interface CommandResult<Output> {
  /** What `--json` prints and a library caller gets. */
  readonly data: Output;
  /** The form for people. Control characters in it are shown, not obeyed. Without it or `raw`, JSON is printed. */
  readonly text?: (style: Style) => string;
  /** Printed byte for byte in place of `text`, for output that programs read. */
  readonly raw?: string | Uint8Array;
  /** The default is 0. */
  readonly exitCode?: number;
}

export type CommandHandler<Input, Output> = (
  call: CommandCall<Input>,
) => CommandResult<Output> | Promise<CommandResult<Output>>;

/** How the JSON of a command with an output `contract` begins. The host adds it. */
export interface ContractHeader {
  readonly $schema: string;
  readonly contract: 1;
  /** The format level: the chant release whose formats this host reads and writes. */
  readonly chant: string;
}

/** How the JSON of a command with an output `envelope` begins. The host adds it. */
export interface Envelope {
  /** Whether the exit status is 0. */
  readonly ok: boolean;
  readonly command: string;
  /** The host's version. */
  readonly version: string;
}
