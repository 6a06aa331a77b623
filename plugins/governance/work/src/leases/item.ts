import type { RecordKind, Records, StoredRecord } from "chant-host/contracts/records";
import { ChantError } from "chant-host/plugin";
import type { Workspace } from "chant-host/plugin";
import type { LeaseInput } from "../../contract.ts";
import { kindsWith } from "../declared-kinds.ts";

/** An id becomes part of a ref and of a path on the ledger. */
const LEASABLE_ID = /^(?!.*\.\.)[A-Za-z0-9][A-Za-z0-9._-]{0,99}$/;

export interface WorkItem {
  readonly kind: RecordKind;
  readonly record: StoredRecord;
}

async function candidateKinds(
  records: Records,
  workspace: Workspace,
  name: string | undefined,
): Promise<RecordKind[]> {
  const kinds =
    name === undefined
      ? (await kindsWith(records, workspace, "work")).map(({ kind }) => kind)
      : [await records.select(workspace, name)];
  if (kinds[0]?.role === "work") return kinds;
  const message = name === undefined ? "no declared kind has a work block" : `${name} has no work block`;
  throw new ChantError("work-kind-missing", message, {
    remedy: "`chant workspace records init work` adds a work kind.",
  });
}

export async function findItem(
  records: Records,
  workspace: Workspace,
  { id, kind: name }: LeaseInput,
): Promise<WorkItem> {
  const found: WorkItem[] = [];
  for (const kind of await candidateKinds(records, workspace, name)) {
    const record = (await records.read(kind)).get(id);
    if (record) found.push({ kind, record });
  }
  const [item, rival] = found;
  if (!item)
    throw new ChantError("work-item-unknown", `there is no work item ${id}`, {
      remedy: "`chant workspace records` lists them.",
    });
  if (rival)
    throw new ChantError("work-kind-ambiguous", `${item.kind.file} and ${rival.kind.file} both have ${id}`, {
      remedy: "Give --kind.",
    });
  if (LEASABLE_ID.test(id)) return item;
  throw new ChantError("write-usage-invalid", `the id "${id}" can't name a lease`, {
    remedy: "Use up to 100 letters, digits, dots, underscores and hyphens.",
  });
}
