import { isCancel, multiselect } from "@clack/prompts";
import type { Style } from "chant-host/plugin";
import { printable } from "./style.ts";

/** The choices left ticked, in their own order, or null if the user cancels. */
export async function pick(
  question: string,
  choices: readonly string[],
  style: Style,
): Promise<string[] | null> {
  const picked = await multiselect({
    message: printable(question, style),
    options: choices.map((value) => ({ value, label: printable(value, style) })),
    initialValues: [...choices],
    required: false,
    output: process.stderr,
  });
  return isCancel(picked) ? null : choices.filter((choice) => picked.includes(choice));
}
