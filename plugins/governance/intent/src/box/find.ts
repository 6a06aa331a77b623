import { boxField } from "chant-host/contracts/boxes";
import { recordsService } from "chant-host/contracts/records";
import type { RecordSet, StoredRecord } from "chant-host/contracts/records";
import { isChantError } from "chant-host/plugin";
import type { Member, Plugin, Workspace } from "chant-host/plugin";
import { oncePer } from "chant-host/plugin-kit";

export interface StatedIntent {
  readonly member: Member;
  readonly id: string;
  readonly pointer: string;
  /** Undefined if no decision has the id. */
  readonly record: StoredRecord | undefined;
}

export interface StatedIntents {
  readonly intents: readonly StatedIntent[];
  /** Why some decisions could not be looked at. */
  readonly problems: readonly string[];
}

async function readDecisions(
  plugin: Plugin,
  workspace: Workspace,
): Promise<{ sets: RecordSet[]; problems: string[] }> {
  // Most boxes state no intent, and need not load records.
  const records = await plugin.resolve(recordsService);
  const entries = (await records.kinds(workspace)).filter(
    ({ names, reason }) => reason ?? names.includes("decision"),
  );
  const problems = entries.length === 0 ? ["no declared record kind is called decision"] : [];
  const sets: RecordSet[] = [];
  for (const { kind, reason } of entries) {
    try {
      if (kind) sets.push(await records.read(kind));
      if (reason) problems.push(reason.message);
    } catch (error) {
      if (!isChantError(error)) throw error;
      problems.push(error.message);
    }
  }
  return { sets, problems };
}

async function find(plugin: Plugin, workspace: Workspace): Promise<StatedIntents> {
  const stated = workspace
    .values(boxField)
    .flatMap(({ value: { intent }, member, pointer }) =>
      member && intent !== undefined ? [{ member, id: intent, pointer: `${pointer}/intent` }] : [],
    );
  if (stated.length === 0) return { intents: [], problems: [] };
  const { sets, problems } = await readDecisions(plugin, workspace);
  const recordOf = (id: string): StoredRecord | undefined => sets.map((set) => set.get(id)).find(Boolean);
  return { intents: stated.map((intent) => ({ ...intent, record: recordOf(intent.id) })), problems };
}

const findOnce = oncePer((workspace: Workspace) => oncePer((plugin: Plugin) => find(plugin, workspace)));

/** Each box's intent, with the decision that it names. */
export function statedIntents(plugin: Plugin, workspace: Workspace): Promise<StatedIntents> {
  return findOnce(workspace)(plugin);
}
