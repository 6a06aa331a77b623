import type { KindEntry, RecordKind, Records, WorkBlock } from "chant-host/contracts/records";
import { isChantError } from "chant-host/plugin";
import type { Workspace } from "chant-host/plugin";

export type LoadedEntry = KindEntry & { readonly kind: RecordKind };

export function workBlockOf(kind: RecordKind): WorkBlock {
  return kind.definition.work as WorkBlock;
}

/** The declared kinds that load, and have a block. */
export async function kindsWith(
  records: Records,
  workspace: Workspace,
  block: "work" | "answers",
): Promise<LoadedEntry[]> {
  const entries = await records.kinds(workspace);
  return entries.filter((entry): entry is LoadedEntry => entry.kind?.definition[block] !== undefined);
}

/** For a listing or a check, which leaves an unreadable kind to `workspace records` and WSP114 or WSP115. */
export async function unlessUnreadable<Value>(reading: Promise<Value>): Promise<Value | null> {
  try {
    return await reading;
  } catch (error) {
    if (isChantError(error)) return null;
    throw error;
  }
}
