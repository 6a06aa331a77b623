import type { Member, Workspace } from "chant-host/plugin";
import { groupBy } from "chant-host/plugin-kit";
import type { LinkRow, Ports, PossibleJoin } from "../contract.ts";
import type { ExposureOf } from "./exposure.ts";
import { joinKey } from "./join-key.ts";

/** Whether it may have a parameter that no declared link settles. */
function mayAsk({ parameters, hidden = [] }: Ports, rows: readonly LinkRow[]): boolean {
  const settled = rows.flatMap((row) =>
    row.status === "resolved" && row.origin === "declared" && row.kind === "output"
      ? joinKey(row.output)
      : [],
  );
  return hidden.length > 0 || parameters.some(({ name }) => !settled.includes(joinKey(name)));
}

function producersOf(row: LinkRow): string[] {
  return row.status === "ambiguous" ? row.candidates.map(({ producer }) => producer) : [row.producer];
}

/**
 * An unread parameter may join any output with a fitting name, and an unread output may have any name. The first kind
 * is the likelier, and is listed first.
 */
export function possibleJoins(
  workspace: Workspace,
  ports: ReadonlyMap<Member, Ports>,
  exposureOf: ExposureOf,
  rows: readonly LinkRow[],
): PossibleJoin[] {
  const rowsByConsumer = groupBy(rows, ({ consumer }) => consumer);
  const open = workspace.members.filter((member) => exposureOf(member).incomplete !== null);
  const whyOpen = (producer: Member): string =>
    `${producer.name} may have more outputs, since ${exposureOf(producer).incomplete}`;
  const hasHidden = [...ports.values()].some(({ hidden }) => hidden?.length);
  const offers = (hasHidden ? workspace.members : []).flatMap((producer) =>
    exposureOf(producer).outputs.map(({ name }) => ({ producer, key: joinKey(name) })),
  );

  const byName: PossibleJoin[] = [];
  const blind: PossibleJoin[] = [];
  for (const [consumer, own] of ports) {
    const ownRows = rowsByConsumer.get(consumer.name) ?? [];
    const known = new Set([consumer.name, ...ownRows.flatMap(producersOf)]);
    function joinWith(candidates: readonly Member[], reasonFor: PossibleJoin["reasonFor"]): PossibleJoin[] {
      const producers = [...new Set(candidates)].filter(({ name }) => !known.has(name));
      for (const { name } of producers) known.add(name);
      return producers.length > 0 ? [{ consumer, producers, reasonFor }] : [];
    }

    for (const { stem, reason } of own.hidden ?? []) {
      const wanted = joinKey(stem);
      const fitting = offers.filter(({ key }) => key.includes(wanted)).map(({ producer }) => producer);
      byName.push(...joinWith(fitting, () => reason));
    }
    if (mayAsk(own, ownRows)) blind.push(...joinWith(open, whyOpen));
  }
  return [...byName, ...blind];
}

/** The joins among the rows that folding alone did not show. */
export function foundJoins(
  workspace: Workspace,
  rows: readonly LinkRow[],
  folded: readonly LinkRow[],
): PossibleJoin[] {
  const shown = new Set(folded.flatMap((row) => producersOf(row).map((name) => `${row.consumer} ${name}`)));
  return rows.flatMap((row) => {
    const consumer = workspace.member(row.consumer);
    const names = producersOf(row).filter((name) => !shown.has(`${row.consumer} ${name}`));
    const producers = names.flatMap((name) => workspace.member(name) ?? []);
    const reasonFor = (): string => `its parameter "${row.input}" matches an output when the sources run`;
    return consumer && producers.length > 0 ? [{ consumer, producers, reasonFor }] : [];
  });
}
