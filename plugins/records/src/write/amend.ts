import { listIn, textIn } from "@chant-host/lib/record-fields";
import { ChantError } from "chant-host/plugin";
import type { JsonObject, Plugin } from "chant-host/plugin";
import type {
  AmendDocument,
  FieldUpdate,
  RecordKindDefinition,
  Records,
  SignInput,
  StoredRecord,
} from "../../contract.ts";
import { AUTHOR_SEAL_FIELD, rankOf, verdictsField } from "../kinds/definition.ts";
import { changedFields } from "../read/verbs.ts";
import { keepsVerdicts } from "../reviews/verdict-history.ts";
import { atDesk, openRecord, refuseIfClosed } from "./desk.ts";
import type { Draft } from "./desk.ts";
import { asStored, recordIn, withFields } from "./draft.ts";
import { inputInvalid, refuseDerivedFields } from "./input.ts";
import { save } from "./save.ts";
import type { Attribution } from "./save.ts";
import { settle } from "./settle.ts";

function refuseRewritingApproved(
  definition: RecordKindDefinition,
  record: StoredRecord,
  changes: JsonObject,
): void {
  const { pins, reviews, stateField } = definition;
  const rank = rankOf(definition, record.state);
  if (rank === 0) return;
  const keepsRank = rankOf(definition, textIn(changes, stateField)) >= rank;
  const open = [pins?.field, reviews?.field, keepsRank ? stateField : undefined];
  const fixed = Object.keys(changes).filter((field) => !open.includes(field));
  if (fixed.length === 0) return;
  const message = `${record.id} is ${record.state}, so this can't change its ${fixed.join(", ")}`;
  throw new ChantError("amend-supersede-instead", message, {
    remedy: "Write a new record that supersedes it.",
  });
}

function refuseForbidden(definition: RecordKindDefinition, record: StoredRecord, changes: JsonObject): void {
  refuseDerivedFields(definition, changes);
  if (Object.hasOwn(changes, definition.idField ?? ""))
    throw new ChantError("amend-id-immutable", `${record.id} can't take another id`, {
      remedy: "Write a new record.",
    });
  refuseRewritingApproved(definition, record, changes);

  const verdicts = verdictsField(definition);
  if (!keepsVerdicts(listIn(record.data, verdicts), listIn({ ...record.data, ...changes }, verdicts))) {
    throw inputInvalid(
      `the input drops or alters a verdict in "${verdicts}"`,
      "Keep each entry as it is. A dissent may gain proposes, addressed_by or withdrawn_on.",
    );
  }
}

/** Replaces whole fields of a record, as far as its state allows. */
export async function amendRecord(
  { record, draft }: { record: StoredRecord; draft: Draft },
  fields: JsonObject,
  request: Attribution & SignInput,
): Promise<{ document: AmendDocument; data: JsonObject }> {
  const before = record.data ?? {};
  const after = asStored({ ...before, ...fields });
  const changes = Object.fromEntries(changedFields(before, after).map((field) => [field, after[field]]));
  refuseIfClosed(record);
  refuseForbidden(draft.desk.kind.definition, record, changes);

  // With nothing to change, even the file's line endings stay.
  const isIdle = Object.keys(changes).length === 0 && !request.sign;
  const final = isIdle
    ? { ...draft, text: String(draft.before) }
    : await settle(withFields(draft, changes), record, request);
  const data = recordIn(final).data ?? {};
  const sealDropped = AUTHOR_SEAL_FIELD in before && !(AUTHOR_SEAL_FIELD in data);
  const saved = await save(request, final);
  return {
    document: { ...saved, changed: changedFields(before, data), ...(sealDropped ? { sealDropped } : {}) },
    data,
  };
}

export function updateRecord(plugin: Plugin, update: FieldUpdate): ReturnType<Records["update"]> {
  return atDesk(plugin, update, async (desk) => {
    const opened = await openRecord(desk, update);
    refuseIfClosed(opened.record);
    const { document, data } = await amendRecord(
      opened,
      await update.fields(opened.record, desk.kind),
      update,
    );
    return { ...document, data };
  });
}
