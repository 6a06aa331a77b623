import { hash } from "node:crypto";
import { join } from "node:path";
import canonicalize from "canonicalize";
import { ledgerService } from "chant-host/contracts/ledger";
import { newRecordCommand, recordsService } from "chant-host/contracts/records";
import type { RecordKind } from "chant-host/contracts/records";
import { ChantError, inject, isJsonObject, optional } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, Json, JsonObject, Workspace } from "chant-host/plugin";
import { joinPath, readJsonInput } from "chant-host/plugin-kit";
import { today } from "../../../shared/record-fields.ts";
import type { AskInput, PointsDocument } from "../../contract.ts";
import { answerKind } from "./answer-kind.ts";
import { ledgerCopyOf } from "./ledger-copy.ts";
import { pointNamed } from "./points-file.ts";
import type { Point } from "./points-file.ts";

const services = { records: recordsService, ledger: optional(ledgerService) };

const ID_DIGITS = 12;

function hashOf(value: JsonObject): string {
  return hash("sha256", canonicalize(value) ?? "", "hex");
}

function candidatesOf({ question: { type, criteria } }: Point): readonly Json[] {
  if (type === "noul") return [true, false];
  return isJsonObject(criteria) ? Object.keys(criteria) : (criteria as readonly Json[]);
}

function refuseUndeclaredInputs(point: Point, inputs: JsonObject): void {
  const unknown = Object.keys(inputs).find((name) => !Object.hasOwn(point.inputs, name));
  if (unknown === undefined) return;
  throw new ChantError("write-input-invalid", `the point takes no input "${unknown}"`, {
    remedy: `It takes ${Object.keys(point.inputs).join(", ") || "none"}.`,
  });
}

/** The id follows from the point and the inputs, so the same question is only ever asked once. */
function questionFor(point: Point, inputs: JsonObject, input: AskInput): JsonObject & { id: string } {
  const version = hashOf(point);
  const inputsHash = hashOf({ point: input.point, version, inputs });
  const skipped = point.deciders.slice(0, -1).map(({ kind }) => ({ kind, reason: "it was not run" }));
  return {
    id: `${input.point}-${inputsHash.slice(0, ID_DIGITS)}`,
    title: point.title,
    point: input.point,
    point_version: version,
    question_type: point.question.type,
    candidates: candidatesOf(point),
    inputs,
    inputs_hash: inputsHash,
    constrains: input.subject ?? [],
    state: "escalated",
    decider: point.deciders.at(-1),
    asked_on: today(),
    ...(input.by === undefined ? {} : { asked_by: input.by }),
    ...(skipped.length === 0 ? {} : { escalations: skipped }),
  };
}

/** Null if the question is new. */
async function earlierAsking(
  { records, ledger }: Injected<typeof services>,
  { terminal }: CommandCall<AskInput>,
  workspace: Workspace,
  kind: RecordKind,
  id: string,
): Promise<Pick<PointsDocument, "kind" | "path" | "onLedger" | "question"> | null> {
  const shown = (path: string): string =>
    joinPath(workspace.repositoryRoot === null ? "." : workspace.displayRoot, path);
  const summary = { name: kind.name, schema: kind.definition.schema.id, file: shown(kind.file) };
  const copy = await ledgerCopyOf(ledger, terminal, workspace, kind, id);
  const kept = copy && (await records.parse(kind, copy.content)).data;
  if (copy && kept) return { kind: summary, path: copy.path, onLedger: true, question: kept };
  const known = (await records.read(kind)).get(id);
  return known?.data
    ? { kind: summary, path: shown(known.path), onLedger: false, question: known.data }
    : null;
}

async function ask(
  injected: Injected<typeof services>,
  call: CommandCall<AskInput>,
): Promise<CommandResult<PointsDocument>> {
  const { plugin, input } = call;
  const { by, dryRun = false } = input;
  const workspace = await plugin.workspaces.read();
  const kind = await answerKind(injected.records, workspace, input.kind);
  const point = await pointNamed(plugin, kind, input.point);
  const inputs = await readJsonInput(call, input.inputs);
  refuseUndeclaredInputs(point, inputs);
  const question = questionFor(point, inputs, input);
  const asking = { verb: "ask" as const, id: question.id, dryRun };

  const earlier = await earlierAsking(injected, call, workspace, kind, question.id);
  if (earlier) return { data: { ...asking, ...earlier, reused: true, written: false } };
  const { commands } = plugin;
  const request = { kind: join(workspace.root, kind.file), from: "-", by, dryRun };
  const terminal = { readInput: async (): Promise<string> => JSON.stringify(question) };
  const { kind: summary, path, text } = (await commands.run(newRecordCommand, request, { terminal })).data;
  const place = { kind: summary, path, onLedger: false };
  return { data: { ...asking, ...place, reused: false, written: !dryRun, question, text } };
}

export default inject(services, ask);
