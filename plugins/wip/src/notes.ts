import { oneLine } from "@chant-host/lib/text";
import type { Terminal } from "chant-host/plugin";
import type { LeftOut, PushResult } from "../contract.ts";

export function leftOutNotes(files: readonly LeftOut[]): string[] {
  return files.map(({ path, reason }) => `${path} ${reason}, so it is left out`);
}

/** What a person must hear of a push, which is nothing if all went. */
export function pushNotes({ remote, rejected, leftOut }: PushResult): string[] {
  return [
    ...leftOutNotes(leftOut),
    ...rejected.map(({ ref, reason }) => `${remote} did not take ${ref}: ${reason}`),
  ];
}

export function warn(terminal: Terminal, notes: readonly string[]): void {
  for (const note of notes) terminal.note(`warning: ${oneLine(note)}`);
}
