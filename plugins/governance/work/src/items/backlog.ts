import type { Reason, Records, RecordSet, StoredRecord } from "chant-host/contracts/records";
import { listIn, textIn, textsIn } from "chant-host/plugin-kit";
import type { Backlog, LinkedRecord, Readiness } from "../../contract.ts";
import { workBlockOf } from "../declared-kinds.ts";
import { criteriaOf, unmetAcceptance } from "./acceptance.ts";
import { itemsInCycles } from "./cycles.ts";

interface Context {
  readonly items: RecordSet;
  readonly decisions: RecordSet;
  readonly contracts: RecordSet | undefined;
  readonly cycles: ReadonlySet<string | null>;
}

function warning(code: string, message: string): Reason {
  return { code: `work-${code}`, message };
}

function* approvalWarnings(
  link: "implements" | "contract",
  ids: readonly string[],
  set: RecordSet,
): Generator<Reason> {
  for (const id of ids) {
    const target = set.get(id);
    if (!target) yield warning(`${link}-unknown`, `there is no ${set.kind.name} record ${id}`);
    else if (!target.approved) yield warning(`${link}-undecided`, `${id} is ${target.state}`);
  }
}

function* linkWarnings(
  { items, decisions, contracts, cycles }: Context,
  { id, data }: StoredRecord,
): Generator<Reason> {
  const block = workBlockOf(items.kind);
  for (const need of textsIn(data, block.needs)) {
    if (!items.get(need)) yield warning("needs-unknown", `it needs ${need}, and there is no such item`);
  }
  if (cycles.has(id)) yield warning("needs-cycle", "its needs lead back to it, so it can never be ready");
  yield* approvalWarnings("implements", textsIn(data, block.implements), decisions);
  if (contracts) yield* approvalWarnings("contract", textsIn(data, block.contract?.field), contracts);
}

function* fieldWarnings({ items: { kind } }: Context, item: StoredRecord): Generator<Reason> {
  const block = workBlockOf(kind);
  const { pins } = kind.definition;
  const tier = textIn(item.data, block.tier?.field);
  if (tier !== null && !block.tier?.tiers.includes(tier))
    yield warning("tier-unknown", `its tier "${tier}" is not one of ${block.tier?.tiers.join(", ")}`);
  if (item.closed && textIn(item.data, block.closedOn) === null)
    yield warning("closed-without-date", `it is ${item.state}, and has no ${block.closedOn}`);
  if (pins && item.state === block.done && listIn(item.data, pins.field).length === 0)
    yield warning("done-unpinned", `it is ${item.state}, and cites no evidence`);

  const unmet = unmetAcceptance(kind, item);
  if (unmet) yield warning("acceptance-unmet", unmet);
  for (const { id } of criteriaOf(kind, item).filter(({ selfVerified }) => selfVerified))
    yield warning("acceptance-self-verified", `the implementer's own verdict on ${id} doesn't count`);
}

function linked(ids: readonly string[], set: RecordSet): LinkedRecord[] {
  return ids.map((id) => ({ id, state: set.get(id)?.state ?? null }));
}

function readinessOf(context: Context, item: StoredRecord): Readiness {
  const { items, decisions, cycles } = context;
  const block = workBlockOf(items.kind);
  const needs = linked(textsIn(item.data, block.needs), items);
  const blockedBy = needs.filter(({ state }) => state !== block.done);
  return {
    ready: item.current && item.state === block.open && blockedBy.length === 0 && !cycles.has(item.id),
    needs,
    blockedBy,
    implements: linked(textsIn(item.data, block.implements), decisions),
    warnings: [...linkWarnings(context, item), ...fieldWarnings(context, item)],
  };
}

export async function assess(records: Records, items: RecordSet): Promise<Backlog> {
  const block = workBlockOf(items.kind);
  const readRelated = async (path: string): Promise<RecordSet> =>
    records.read(await records.related(items.kind, path), items.tree);

  const needs = items.records.flatMap(({ id, data }) =>
    id === null ? [] : [[id, textsIn(data, block.needs)] as const],
  );
  const context: Context = {
    items,
    decisions: await readRelated(block.decisions),
    contracts: block.contract && (await readRelated(block.contract.kind)),
    cycles: itemsInCycles(new Map(needs)),
  };
  return { decisions: context.decisions, readiness: (item) => readinessOf(context, item) };
}
