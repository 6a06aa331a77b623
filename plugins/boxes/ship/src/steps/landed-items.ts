import type { RecordKind, Records } from "chant-host/contracts/records";
import { stepFailed } from "chant-host/lexicon-kit";
import type { Repository } from "chant-host/plugin";
import type { Change } from "chant-host/plugin-kit/git";
import { inWorkspace } from "../paths.ts";
import type { Setting } from "./setting.ts";

/** The ids of the items among these versions of record files that are done. */
async function doneAmong(
  records: Records,
  repository: Repository,
  kind: RecordKind,
  versions: readonly Change["after"][],
): Promise<Set<string>> {
  const done = new Set<string>();
  for (const blob of await Promise.all(versions.map(({ id }) => repository.readObject(id)))) {
    const record = blob && (await records.parse(kind, blob.content));
    if (record?.id && record.state === kind.definition.work?.done) done.add(record.id);
  }
  return done;
}

/** `<kind>:<id>` for each work item that these changes bring to its done state. */
export async function landedItems(
  records: Records | null,
  { repository, workspace }: Setting,
  changes: readonly Change[],
): Promise<string[]> {
  if (!records) return [];
  const landed: string[] = [];
  for (const { kind, path: file, reason } of await records.kinds(workspace)) {
    // It may be a work kind, whose items would land with no trailer.
    if (!kind)
      throw stepFailed(`the record kind ${file} can't be loaded: ${reason?.message}`, "Repair it first.");
    if (kind.role !== "work") continue;
    const own = changes.filter(({ path }) => kind.holds(inWorkspace(workspace, path) ?? ""));
    const earlier = await doneAmong(
      records,
      repository,
      kind,
      own.map(({ before }) => before),
    );
    const now = await doneAmong(
      records,
      repository,
      kind,
      own.map(({ after }) => after),
    );
    for (const id of now) if (!earlier.has(id)) landed.push(`${kind.name}:${id}`);
  }
  return landed;
}
