import type { Screen } from "chant-host/contracts/secrets";
import type { Terminal } from "chant-host/plugin";
import { oneLine } from "chant-host/plugin-kit";
import type { LeftOut, PushResult } from "../contract.ts";

/** `isScreened` says that the screen held some of them back, which may be a false alarm. */
export function leftOutNotes(screen: Screen, files: readonly LeftOut[], isScreened: boolean): string[] {
  const notes = files.map(({ path, reason }) => `${path} ${reason}, so it stays on this machine`);
  return isScreened ? [...notes, screen.howToAllow] : notes;
}

/** What a person must hear of a push, which is nothing if all went. */
export function pushNotes(screen: Screen, { remote, rejected, leftOut }: PushResult): string[] {
  return [
    ...leftOutNotes(screen, leftOut, leftOut.length > 0),
    ...rejected.map(({ ref, reason }) => `${remote} did not take ${ref}: ${reason}`),
  ];
}

export function warn(terminal: Terminal, notes: readonly string[]): void {
  for (const note of notes) terminal.note(`warning: ${oneLine(note)}`);
}
