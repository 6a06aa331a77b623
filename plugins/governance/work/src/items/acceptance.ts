import type { Acceptance, RecordKind, Records, StoredRecord } from "chant-host/contracts/records";
import type { JsonObject } from "chant-host/plugin";
import { normalisePrincipal, objectsIn, textIn } from "chant-host/plugin-kit";
import { unlessUnreadable, workBlockOf } from "../declared-kinds.ts";

export interface Criterion {
  readonly id: string;
  readonly verification: string | null;
  readonly met: boolean;
  /** The implementer gave a manual verdict on it, which doesn't count. */
  readonly selfVerified: boolean;
}

function judgeCriterion(
  criterion: JsonObject,
  evidence: readonly JsonObject[],
  implementer: string | null,
): Criterion {
  const id = textIn(criterion, "id") ?? "";
  const verification = textIn(criterion, "verification");
  const passing = evidence.filter(
    (entry) => entry.criterion === id && entry.result === "pass" && entry.verification === verification,
  );
  if (verification !== "manual") return { id, verification, met: passing.length > 0, selfVerified: false };

  const witnesses = passing.flatMap((entry) => textIn(entry, "by") ?? []).map(normalisePrincipal);
  const own = implementer === null ? null : normalisePrincipal(implementer);
  const met = witnesses.some((witness) => witness !== own);
  return { id, verification, met, selfVerified: witnesses.some((witness) => witness === own) };
}

export function criteriaOf(kind: RecordKind, { data }: StoredRecord): Criterion[] {
  const { acceptance } = workBlockOf(kind);
  const evidence = objectsIn(data, kind.definition.pins?.field);
  const implementer = textIn(data, acceptance?.implementer);
  return objectsIn(data, acceptance?.field).map((criterion) =>
    judgeCriterion(criterion, evidence, implementer),
  );
}

/** What a done item still lacks, or null. */
export function unmetAcceptance(kind: RecordKind, item: StoredRecord): string | null {
  if (item.state !== workBlockOf(kind).done) return null;
  const unmet = criteriaOf(kind, item).filter(({ met }) => !met);
  const listed = unmet.map(({ id, verification }) => `${id} (${verification})`).join(", ");
  return unmet.length === 0 ? null : `${item.id} is ${item.state} with no passing evidence for ${listed}`;
}

/** How far each item with criteria has come. Null if the kind has none, or can't be read. */
export async function acceptanceOf(records: Records, kind: RecordKind): Promise<Acceptance[] | null> {
  const set = workBlockOf(kind).acceptance && (await unlessUnreadable(records.read(kind)));
  if (!set) return null;
  return set.records.flatMap((record) => {
    const criteria = criteriaOf(kind, record);
    if (record.id === null || record.supersededBy !== null || criteria.length === 0) return [];
    const met = criteria.filter((criterion) => criterion.met).length;
    return [{ item: record.id, state: record.state, met, total: criteria.length }];
  });
}
