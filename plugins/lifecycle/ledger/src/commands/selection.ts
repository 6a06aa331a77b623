import { ChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import type { Ledger, LedgerSnapshot } from "../../contract.ts";
import { filesBelow } from "../branch/snapshot.ts";
import { labelOf, memberPrefix, STORE_KINDS } from "../paths.ts";

export interface SelectionInput {
  readonly store?: string;
  readonly name?: string;
  readonly env?: string;
  readonly member?: string;
  readonly limit?: string;
}

export interface Selection {
  readonly snapshot: LedgerSnapshot;
  /** The files on the branch that the input asks for. */
  readonly paths: readonly string[];
  /** The same files for git, whose time grows with each pathspec. */
  readonly pathspecs: readonly string[];
  readonly limit: number;
}

async function unknown(
  plugin: Plugin,
  code: string,
  what: string,
  word: string,
  known: readonly string[],
): Promise<ChantError> {
  const closest = plugin.json.closest(word, known);
  const remedy = closest
    ? `Did you mean ${closest}?`
    : `Choose from: ${known.slice(0, 20).join(", ") || "(none)"}.`;
  return new ChantError(code, `there is no ${what} ${JSON.stringify(word)}`, { remedy });
}

/** The named member's prefix, else that of the directory the command runs in. A removed member's facts stay readable. */
async function prefixFor(
  plugin: Plugin,
  ledger: Ledger,
  snapshot: LedgerSnapshot,
  name: string | undefined,
): Promise<string> {
  const { prefix, workspace } = await ledger.locate();
  if (name === undefined) return prefix;
  const prefixOf = workspace ? await ledger.prefixes(workspace) : () => "";
  const member = workspace?.member(name);
  if (member) return prefixOf(member);
  const stored = prefixOf(null) + name.split("/").map(memberPrefix).join("");
  if ((await snapshot.list(stored.slice(0, -1))).length > 0) return stored;
  throw await unknown(
    plugin,
    "member-unknown",
    "member",
    name,
    workspace?.members.map((each) => each.name) ?? [],
  );
}

function limitOf({ limit }: SelectionInput): number {
  if (limit === undefined) return Infinity;
  if (/^[1-9]\d{0,8}$/.test(limit)) return Number(limit);
  throw new ChantError("usage-invalid", `--limit ${limit} is not a whole number from 1 up`, {
    remedy: "Give a count.",
  });
}

export async function select(plugin: Plugin, ledger: Ledger, input: SelectionInput): Promise<Selection> {
  const stores = [...STORE_KINDS, "other"];
  if (input.store !== undefined && !stores.includes(input.store))
    throw await unknown(plugin, "usage-invalid", "store", input.store, stores);
  const limit = limitOf(input);
  const snapshot = await ledger.read();
  const prefix = await prefixFor(plugin, ledger, snapshot, input.member);
  const filters = (["store", "name", "env"] as const).filter((key) => input[key] !== undefined);
  const paths = (await filesBelow(snapshot, prefix)).filter((path) =>
    filters.every((key) => labelOf(path)[key] === input[key]),
  );
  const pathspecs = filters.length > 0 ? paths : [prefix].filter(Boolean);
  return { snapshot, paths, limit, pathspecs };
}
