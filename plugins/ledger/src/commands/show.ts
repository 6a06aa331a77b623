import { table } from "@chant-host/lib/table";
import { count } from "@chant-host/lib/text";
import type { CommandCall, CommandResult, Style } from "chant-host/plugin";
import type { LedgerSnapshot, Lines } from "../../contract.ts";
import { labelOf } from "../paths.ts";
import type { StoreLabel } from "../paths.ts";
import { describeFact, LABEL_HEADER, labelCells } from "./describe.ts";
import { select } from "./selection.ts";
import type { SelectionInput } from "./selection.ts";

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

async function readFile(snapshot: LedgerSnapshot, path: string): Promise<Lines> {
  if (path.endsWith(".jsonl")) return snapshot.lines(path);
  const record = await snapshot.document(path);
  return record ? { records: [record], malformed: 0 } : { records: [], malformed: 1 };
}

function overview(stores: readonly ShownStore[], style: Style): string {
  const rows = stores.map((store) => [...labelCells(store), String(store.facts)]);
  return table(style, [...LABEL_HEADER, "FACTS"], rows);
}

function facts(stores: readonly ShownStore[], style: Style): string {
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

export default async function show({
  plugin,
  input,
}: CommandCall<SelectionInput>): Promise<CommandResult<ShowDocument>> {
  const { snapshot, paths, limit } = await select(plugin, input);
  const stores = await Promise.all(
    paths.map(async (path): Promise<ShownStore> => {
      const { records, malformed } = await readFile(snapshot, path);
      const shown = input.store === undefined ? {} : { records: records.slice(-limit) };
      return { ...labelOf(path), path, facts: records.length, malformed, ...shown };
    }),
  );
  const text = (style: Style): string => {
    if (stores.length === 0) return "The ledger has no such facts.";
    const damaged = stores.filter(({ malformed }) => malformed > 0);
    const notes = damaged.map(({ path, malformed }) =>
      style.yellow(`${path} has ${count(malformed, "malformed line")}.`),
    );
    return [(input.store === undefined ? overview : facts)(stores, style), ...notes].join("\n");
  };
  return { data: { commit: snapshot.commit, stores }, text };
}
