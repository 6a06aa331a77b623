import type { CommandResult, Style } from "chant-host/plugin";

const MAX_EXIT_CODE = 255;

/** Throws for the slips in a handler's result that would pass for success, or for a fault of the host's. */
export function checkedResult(result: CommandResult<unknown> | undefined): CommandResult<unknown> {
  if (result?.data === undefined) throw new Error("a command must return { data }");
  const { text, exitCode = 0 } = result;
  const misspelt = Object.keys(result).find(
    (key) => key !== "exitCode" && /^exit_?(code|status)?$/i.test(key),
  );
  if (misspelt) throw new Error(`a command's result has no "${misspelt}"; write exitCode`);
  if (!Number.isInteger(exitCode) || exitCode < 0 || exitCode > MAX_EXIT_CODE)
    throw new Error(`a command's exitCode is a whole number from 0 to ${MAX_EXIT_CODE}`);
  if (!text) return result;

  const checkedText = (style: Style): string => {
    const shown: unknown = typeof text === "function" ? (text(style) ?? "") : null;
    if (typeof shown === "string") return shown;
    throw new Error("a command's text is a function that returns a string");
  };
  return { ...result, text: checkedText };
}
