import { ChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { parseJson } from "chant-host/plugin-kit";
import type { ForgeContext } from "../../../contract.ts";
import { get } from "./request.ts";
import type { Client, Options } from "./request.ts";
import { settingsFrom } from "./settings.ts";
import type { Dialect } from "./settings.ts";

const MAX_ITEMS = 5000;
const MAX_READINGS = 3;

export interface Api extends Client {
  readonly plugin: Pick<Plugin, "validator">;
}

export interface List {
  readonly schema: string;
  readonly noun: string;
  readonly permission: string;
  /** The key of the items, in a page that also has `total_count`. Without it, a page is an array, and a header has the total. */
  readonly key?: string;
}

interface Page<Item> {
  readonly items: readonly Item[];
  /** Null if the forge doesn't say. */
  readonly total: number | null;
}

export function openApi(
  dialect: Dialect,
  plugin: Plugin<Options>,
  context: ForgeContext,
  env = plugin.env,
): Api {
  return {
    ...plugin.options,
    ...settingsFrom(dialect, env),
    dialect,
    plugin,
    note: (line) => context.note(line),
  };
}

export async function readPage<Item>(api: Api, list: List, path: string): Promise<Page<Item>> {
  const { body, headers } = await get(api, path, list.permission);
  const page = parseJson(body);
  if ((await api.plugin.validator(list.schema))(page).length > 0) {
    throw new ChantError("ci-forge-failed", `${api.dialect.name}'s answer is not a list of ${list.noun}`, {
      remedy: `Check that ${api.dialect.variables.api} is the address of the REST API.`,
    });
  }
  if (list.key) {
    const fields = page as Record<string, unknown>;
    return { items: (fields[list.key] ?? []) as Item[], total: fields.total_count as number };
  }
  const total = Number.parseInt(headers.get("x-total") ?? headers.get("x-total-count") ?? "");
  return { items: page as Item[], total: Number.isNaN(total) ? null : total };
}

/**
 * Null if the pages don't add up, as when an item that was added meanwhile has shifted them. Pages are asked for by
 * number, since a `Link` header could lead the token elsewhere, and may be of any size, since a server can cap it.
 */
async function readPages<Item extends { id: number }>(
  api: Api,
  list: List,
  path: string,
): Promise<Item[] | null> {
  const query = `${path}${path.includes("?") ? "&" : "?"}${api.dialect.pageSize}`;
  const found = new Map<number, Item>();
  let received = 0;
  for (let number = 1; ; number += 1) {
    const { items, total } = await readPage<Item>(api, list, `${query}&page=${number}`);
    received += items.length;
    if ((total ?? received) > MAX_ITEMS) {
      throw new ChantError("ci-forge-failed", `there are more than ${MAX_ITEMS} ${list.noun}`, {
        remedy: "A verdict on only some could be wrong. Narrow the window so that it leaves the commit out.",
      });
    }
    for (const item of items) found.set(item.id, item);
    const isLast = items.length === 0 || received >= (total ?? Infinity);
    if (isLast) return found.size >= (total ?? received) ? [...found.values()] : null;
  }
}

export async function readAll<Item extends { id: number }>(
  api: Api,
  list: List,
  path: string,
): Promise<Item[]> {
  for (let reading = 0; reading < MAX_READINGS; reading += 1) {
    const items = await readPages<Item>(api, list, path);
    if (items) return items;
  }
  throw new ChantError(
    "ci-forge-failed",
    `${api.dialect.name}'s pages of ${list.noun} don't add up to its total`,
    {
      remedy: "Try again later.",
    },
  );
}
