import { recordsService } from "chant-host/contracts/records";
import type { RecordKind, Records, RecordSet } from "chant-host/contracts/records";
import { ChantError, isChantError, pluginDisabled } from "chant-host/plugin";
import type { Plugin, Tree, Workspace } from "chant-host/plugin";
import { textsIn } from "chant-host/plugin-kit";
import { declaresRecordKinds, unloadableKind } from "../../../shared/governing.ts";
import { triageOf } from "../../../shared/record-fields.ts";
import type { NamedRecord } from "./claims.ts";

/** A work item that was opened for a finding. */
export interface Triage {
  readonly by: NamedRecord;
  readonly finding: string;
  readonly region: string;
}

export interface HeadRecords {
  readonly kinds: readonly RecordKind[];
  /** The decided decisions and unclosed work items. */
  readonly current: readonly NamedRecord[];
  /** The `--work` item, then the decisions it implements. Null without the option. */
  readonly inHand: readonly NamedRecord[] | null;
  /** Null if no work kind was read. */
  readonly triage: readonly Triage[] | null;
}

export interface RecordQuery {
  /** Base's, which says what the kinds are. */
  readonly workspace: Workspace;
  readonly kindFiles: readonly string[] | undefined;
  readonly work: string | undefined;
  /** The workspace's files at the head of the range. */
  headTree(): Promise<Tree>;
}

async function requireRecords(plugin: Plugin): Promise<Records> {
  const records = await plugin.optional(recordsService);
  if (records) return records;
  const message = 'coverage is judged from records, but plugin "records" is disabled at base';
  throw pluginDisabled("records", message, { atBase: true, otherwise: "remove the record kinds" });
}

export async function declaredKinds(plugin: Plugin, workspace: Workspace): Promise<RecordKind[]> {
  if (!declaresRecordKinds(workspace)) return [];
  const records = await requireRecords(plugin);
  return (await records.kinds(workspace)).map(({ kind, reason, path }) => {
    if (kind) return kind;
    throw unloadableKind(path, reason?.message);
  });
}

async function kindsOf(plugin: Plugin, { workspace, kindFiles }: RecordQuery): Promise<RecordKind[]> {
  if (!kindFiles) return declaredKinds(plugin, workspace);
  const records = await requireRecords(plugin);
  return Promise.all(kindFiles.map((file) => records.select(workspace, file)));
}

async function readSet(records: Records, kind: RecordKind, tree: Tree): Promise<RecordSet[]> {
  try {
    return [await records.read(kind, tree)];
  } catch (error) {
    // The branch may have removed the kind, and its directory with it.
    if (isChantError(error, "location-missing")) return [];
    throw error;
  }
}

function namedRecords({ kind, records }: RecordSet): NamedRecord[] {
  return records
    .filter(({ id }) => id !== null)
    .map((stored) => ({ record: `${kind.name}/${stored.id}`, state: stored.state, stored }));
}

function triageIn(set: RecordSet): Triage[] {
  return namedRecords(set).flatMap((by) => {
    const source = triageOf(by.stored.data, set.kind.definition.source?.field);
    return source ? [{ by, ...source }] : [];
  });
}

function recordsInHand(sets: readonly RecordSet[], id: string): NamedRecord[] {
  for (const set of sets) {
    const { work } = set.kind.definition;
    const item = work && namedRecords(set).find(({ stored }) => stored.id === id);
    if (!item) continue;
    const implemented = textsIn(item.stored.data, work.implements);
    const decisions = sets.filter(({ kind }) => kind.role === "decision").flatMap(namedRecords);
    return [item, ...decisions.filter(({ stored }) => implemented.includes(stored.id ?? ""))];
  }
  throw new ChantError(
    "work-item-unknown",
    `there is no work item ${JSON.stringify(id)} at the head of the range`,
    {
      remedy: "`chant workspace records` lists the ids. The item must be committed.",
    },
  );
}

/** The kinds come from base, and their records from the head. */
export async function readHeadRecords(plugin: Plugin, query: RecordQuery): Promise<HeadRecords> {
  const kinds = await kindsOf(plugin, query);
  const sets: RecordSet[] = [];
  for (const kind of kinds.filter(({ role }) => role !== "other")) {
    sets.push(...(await readSet(await requireRecords(plugin), kind, await query.headTree())));
  }
  const workSets = sets.filter(({ kind }) => kind.role === "work");
  return {
    kinds,
    current: sets.flatMap(namedRecords).filter(({ stored }) => stored.current),
    inHand: query.work === undefined ? null : recordsInHand(sets, query.work),
    triage: workSets.length === 0 ? null : workSets.flatMap(triageIn),
  };
}
