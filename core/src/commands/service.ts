import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import type {
  Commands,
  CommandToken,
  CompletedCommand,
  RunOptions,
  Style,
  Terminal,
} from "chant-host/plugin";
import type { Runtime } from "../runtime/runtime.ts";
import type { Setting } from "../runtime/setting.ts";
import { bootForCommand, dispatch, isReaderCommand } from "./dispatch.ts";
import { usageError } from "./input.ts";
import { enabledCommands, HOST_OPTIONS, nextWords } from "./table.ts";
import type { Input as AnyInput } from "./table.ts";

export const PLAIN: Style = {
  bold: String,
  dim: String,
  red: String,
  green: String,
  yellow: String,
  cyan: String,
};

const SILENT: Terminal = {
  interactive: false,
  style: PLAIN,
  note: () => undefined,
  write: () => undefined,
  progress: () => undefined,
  readInput: async () => "",
  async *readLines() {},
  confirm: async () => false,
  choose: async (_question, choices) => choices,
};

/** Git reports real paths, so the host works in them too. */
export function realDirectory(dir: string): string {
  try {
    return realpathSync(dir);
  } catch {
    throw usageError("", `there is no directory ${dir}`, "Check the path.");
  }
}

export async function runCommand<Input, Output>(
  setting: Setting,
  command: CommandToken<Input, Output> | string,
  input: Input,
  options: RunOptions = {},
): Promise<CompletedCommand<Output>> {
  const name = typeof command === "string" ? command : command.id;
  const cwd = options.cwd === undefined ? setting.cwd : realDirectory(resolve(setting.cwd, options.cwd));
  const boot = await bootForCommand({
    ...setting,
    cwd,
    startDir: cwd,
    obeysReaderPin: isReaderCommand(name),
  });
  const signal = options.signal ?? new AbortController().signal;
  const terminal = { ...SILENT, ...options.terminal };
  return dispatch(boot, {
    command: name,
    input: input as AnyInput,
    terminal,
    signal: () => signal,
  }) as Promise<CompletedCommand<Output>>;
}

export function createCommands(runtime: Runtime): Commands {
  return {
    list: () => enabledCommands(runtime),
    nextWords: (prefix) => nextWords(runtime, prefix),
    sharedOptions: HOST_OPTIONS,
    run: (command, input, options) => runCommand(runtime.setting, command, input, options),
  };
}
