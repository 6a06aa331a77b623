import { join } from "node:path";
import { identityService } from "chant-host/contracts/identity";
import { ledgerService } from "chant-host/contracts/ledger";
import { recordsService } from "chant-host/contracts/records";
import type { RecordKind, StoredRecord } from "chant-host/contracts/records";
import { ChantError, inject, optional } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, Json, JsonObject } from "chant-host/plugin";
import { listIn, objectIn, textIn } from "chant-host/plugin-kit";
import { today } from "../../../shared/record-fields.ts";
import type { AnswerInput, PointsDocument } from "../../contract.ts";
import { answerKind } from "./answer-kind.ts";
import { countAnswerers } from "./answerers.ts";
import { ledgerCopyOf } from "./ledger-copy.ts";
import { pointNamed } from "./points-file.ts";
import type { Decider } from "./points-file.ts";
import { sealsOn } from "./seals.ts";

const services = {
  records: recordsService,
  identity: optional(identityService),
  ledger: optional(ledgerService),
};

const BOOLEAN_WORDS = new Map([
  ["yes", "true"],
  ["no", "false"],
]);

function candidateFor({ id, data }: StoredRecord, given: string): Json {
  const wanted = data?.question_type === "noul" ? (BOOLEAN_WORDS.get(given) ?? given) : given;
  const candidates = listIn(data, "candidates");
  const answer = candidates.find((candidate) => String(candidate) === wanted);
  if (answer !== undefined) return answer;
  throw new ChantError("answer-not-candidate", `"${given}" is not an answer to ${id}`, {
    remedy: `Answer one of ${candidates.join(", ")}.`,
  });
}

/** A model whose proposal people confirm stays the decider. One they overrule joins the escalations. */
function decisionFields({ state, data }: StoredRecord, answer: Json, quorum: JsonObject): JsonObject {
  if (state !== "proposed") return { decider: quorum };
  if (data?.answer === answer) return {};
  const proposal = {
    ...objectIn(data, "decider"),
    answer: data?.answer,
    reason: "people answered otherwise",
  };
  return { decider: quorum, escalations: [...listIn(data, "escalations"), proposal] };
}

function optionalFields({ schema, name }: RecordKind, { note, relayedBy }: AnswerInput): JsonObject {
  const given = Object.entries({ note, relayed_by: relayedBy }).filter(([, value]) => value !== undefined);
  const known = objectIn(schema, "properties") ?? {};
  const [unknown] = given.find(([field]) => schema.additionalProperties === false && !(field in known)) ?? [];
  if (unknown === undefined) return Object.fromEntries(given);
  throw new ChantError("answer-field-unsupported", `the schema of ${name} has no field "${unknown}"`, {
    remedy: "Add the field to the schema, or leave the option out.",
  });
}

async function answerFields(
  { plugin, identity }: Injected<typeof services>,
  input: AnswerInput,
  record: StoredRecord,
  kind: RecordKind,
): Promise<JsonObject> {
  const point = await pointNamed(plugin, kind, textIn(record.data, "point") ?? "");
  const quorum = point.deciders.at(-1) as Decider;
  const answer = candidateFor(record, input.answer);
  const trust = await identity?.trust(plugin.rules ?? undefined);
  const by = countAnswerers(trust, quorum, input.by, textIn(record.data, "asked_by"));
  const fields = {
    state: "answered",
    answer,
    ...decisionFields(record, answer, { ...quorum, by }),
    answered_by: by,
    answered_on: today(),
    ...optionalFields(kind, input),
  };
  return { ...fields, ...(await sealsOn(identity, input, fields)) };
}

async function answer(
  injected: Injected<typeof services>,
  { input, terminal }: CommandCall<AnswerInput>,
): Promise<CommandResult<PointsDocument>> {
  const { plugin, records, ledger } = injected;
  const workspace = await plugin.workspaces.read();
  const chosen = await answerKind(records, workspace, input.kind);
  const copy = await ledgerCopyOf(ledger, terminal, workspace, chosen, input.id);

  const { kind, id, path, dryRun, data, text } = await records.update({
    action: "points answer",
    kind: join(workspace.root, chosen.file),
    block: "answers",
    id: input.id,
    by: input.by[0],
    principals: input.by,
    dryRun: input.dryRun,
    copy,
    fields: (record, governed) => answerFields(injected, input, record, governed),
  });
  const place = { kind, id, path: copy?.path ?? path, onLedger: copy !== undefined };
  return {
    data: { verb: "answer", ...place, reused: false, written: !dryRun, dryRun, question: data, text },
  };
}

export default inject(services, answer);
