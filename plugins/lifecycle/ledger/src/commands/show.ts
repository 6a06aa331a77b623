import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, Style } from "chant-host/plugin";
import { count, table } from "chant-host/plugin-kit";
import { ledgerService } from "../../contract.ts";
import type { LedgerSnapshot, Lines } from "../../contract.ts";
import { holdsLines } from "../branch/lines.ts";
import { labelOf } from "../paths.ts";
import type { StoreLabel } from "../paths.ts";
import { describeFact, LABEL_HEADER, labelCells } from "./describe.ts";
import { select } from "./selection.ts";
import type { SelectionInput } from "./selection.ts";

const services = { ledger: ledgerService };

interface ShownStore extends StoreLabel {
  readonly path: string;
  readonly facts: number;
  readonly malformed: number;
  /** Only when a store was named. */
  readonly records?: Lines["records"];
}

interface ShowDocument {
  readonly commit: string | null;
  readonly stores: readonly ShownStore[];
}

/** Counts every fact of a file, and keeps the last ones. */
async function readFile(
  snapshot: LedgerSnapshot,
  path: string,
  last: number,
): Promise<Lines & { facts: number }> {
  if (!holdsLines(path)) {
    const record = await snapshot.document(path);
    return record ? { records: [record], facts: 1, malformed: 0 } : { records: [], facts: 0, malformed: 1 };
  }
  let facts = 0;
  const lines = await snapshot.lines(path, () => (facts += 1) > 0, last);
  return { ...lines, facts };
}

function overview(stores: readonly ShownStore[], style: Style): string {
  const rows = stores.map((store) => [...labelCells(store), String(store.facts)]);
  return table(style, [...LABEL_HEADER, "FACTS"], rows);
}

function listing(stores: readonly ShownStore[], style: Style): string {
  const rows = stores.flatMap((store) =>
    (store.records ?? []).map((record) => {
      const time = record.timestamp ?? record.ended;
      return [
        typeof time === "string" ? time : "-",
        ...labelCells(store),
        describeFact({ ...store, record }),
      ];
    }),
  );
  return table(style, ["TIME", ...LABEL_HEADER, "FACT"], rows);
}

async function show(
  { ledger }: Injected<typeof services>,
  { plugin, input, terminal }: CommandCall<SelectionInput>,
): Promise<CommandResult<ShowDocument>> {
  terminal.progress("Reading the ledger");
  const { snapshot, paths, limit } = await select(plugin, ledger, input);
  const isOverview = input.store === undefined;
  const stores = await Promise.all(
    paths.map(async (path): Promise<ShownStore> => {
      const { records, ...counts } = await readFile(snapshot, path, isOverview ? 0 : limit);
      return { ...labelOf(path), path, ...counts, ...(!isOverview && { records }) };
    }),
  );
  const text = (style: Style): string => {
    if (stores.length === 0) return "The ledger has no such facts.";
    const damaged = stores.filter(({ malformed }) => malformed > 0);
    const notes = damaged.map(({ path, malformed }) =>
      style.yellow(`${path} has ${count(malformed, "malformed line")}.`),
    );
    return [(isOverview ? overview : listing)(stores, style), ...notes].join("\n");
  };
  return { data: { commit: snapshot.commit, stores }, text };
}

export default inject(services, show);
