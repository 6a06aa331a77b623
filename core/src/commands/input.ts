import { ChantError } from "chant-host/plugin";
import type { CommandManifest, OptionManifest } from "chant-host/plugin";
import { suggest } from "../json/suggest.ts";
import { flagOf, inputKeyOf } from "./table.ts";
import type { Input } from "./table.ts";

export function usageError(command: string, message: string, remedy?: string): ChantError {
  return new ChantError("usage-invalid", message, {
    remedy: remedy ?? `Run \`${`chant ${command}`.trim()} --help\`.`,
  });
}

/** `--no-x` alone makes `x` true by default. Beside `--x`, giving neither leaves the choice to the command. */
function defaultOf(option: OptionManifest, options: readonly OptionManifest[]): unknown {
  if (!option.flags.includes("--no-")) return option.default;
  const hasOpposite = options.some((other) => other !== option && inputKeyOf(other) === inputKeyOf(option));
  return hasOpposite ? undefined : true;
}

function fits(value: unknown, { flags, repeatable }: OptionManifest): boolean {
  if (repeatable) return Array.isArray(value) && value.every((item) => typeof item === "string");
  if (flags.includes("[")) return typeof value === "string" || typeof value === "boolean";
  return typeof value === (flags.includes("<") ? "string" : "boolean");
}

function* optionProblems(options: readonly OptionManifest[], input: Input): Generator<string> {
  for (const option of options) {
    const value = input[inputKeyOf(option)];
    if (value === undefined) {
      if (option.required) yield `${flagOf(option)} is required`;
      continue;
    }
    if (!fits(value, option)) yield `${JSON.stringify(value)} does not suit ${option.flags}`;
    if (option.choices && ![value].flat().every((item) => option.choices?.includes(String(item)))) {
      yield `${flagOf(option)} takes one of ${option.choices.join(", ")}, not ${JSON.stringify(value)}`;
    }
    const rival = options.find(
      (other) => option.conflicts?.includes(inputKeyOf(other)) && input[inputKeyOf(other)],
    );
    if (rival && value !== false) yield `${flagOf(option)} can't be used with ${flagOf(rival)}`;
  }
}

/** Checks a command's input, from the command line or a program alike, and fills in the defaults. */
export function completeInput(manifest: CommandManifest, given: Input): Input {
  const { name, options = [], arguments: positionals = [] } = manifest;
  const input = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));

  const known = ["json", ...positionals.map((argument) => argument.name), ...options.map(inputKeyOf)];
  const unknown = Object.keys(input).find((key) => !known.includes(key));
  if (unknown)
    throw usageError(
      name,
      `"${name}" takes no "${unknown}"`,
      suggest(unknown, known, `It takes ${known.join(", ")}.`),
    );

  for (const argument of positionals) {
    const values = [input[argument.name] ?? []].flat();
    if (argument.required && values.length === 0)
      throw usageError(name, `the argument <${argument.name}> is required`);
    if (values.some((value) => typeof value !== "string"))
      throw usageError(name, `<${argument.name}> must be text`);
    if (argument.variadic) input[argument.name] = values;
  }
  const [problem] = optionProblems(options, input);
  if (problem) throw usageError(name, problem);

  for (const option of options) {
    const fallback = defaultOf(option, options);
    if (fallback !== undefined) input[inputKeyOf(option)] ??= fallback;
  }
  return Object.freeze(input);
}
