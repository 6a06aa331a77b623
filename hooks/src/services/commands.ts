import type { CommandResult, Terminal } from "../commands.ts";
import type { CommandManifest, OptionManifest } from "../manifest.ts";
import { defineService } from "../tokens.ts";
import type { CommandToken, ServiceToken } from "../tokens.ts";

export interface RunOptions {
  /** The directory to run in. The default is the host's. */
  readonly cwd?: string;
  /** Whatever is left out is silent. */
  readonly terminal?: Partial<Terminal>;
  readonly signal?: AbortSignal;
}

export interface CompletedCommand<Output> extends CommandResult<Output> {
  readonly exitCode: number;
}

export interface Commands {
  /** The enabled commands, with the options that other plugins add to them. */
  list(): readonly CommandManifest[];
  /** The words that may follow these in an enabled command, each with its summary. */
  nextWords(prefix: readonly string[]): ReadonlyMap<string, string>;
  /** The options that every command takes on the command line. */
  readonly sharedOptions: readonly OptionManifest[];
  /** Runs a command as the command line would, reading the host config afresh. Rejects with a `ChantError`. */
  run<Input, Output>(
    command: CommandToken<Input, Output> | string,
    input: Input,
    options?: RunOptions,
  ): Promise<CompletedCommand<Output>>;
}

export const commandsService: ServiceToken<Commands> = defineService("host.commands");
