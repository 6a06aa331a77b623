import type { JsonObject } from "chant-host/plugin";
import { SECTIONS } from "../ecosystems/npm/specifiers.ts";
import { listOf, tableOf, textOf } from "../formats/tables.ts";
import type { Entry, Lock } from "./compare.ts";
import { LINK } from "./indirect.ts";

const LAST_NAME = /\/?(?:@[^/]+\/)?[^/]*$/;

/** A key of `packages` is the chain of names down to where the package is installed, as in `a/@scope/b`. */
export function bunLock(lock: JsonObject): Lock {
  const installed = new Map(Object.entries(tableOf(lock.packages)).map(([key, row]) => [key, listOf(row)]));

  function idOf(from: string, name: string): string {
    const key = from === "" ? name : `${from}/${name}`;
    const found = installed.get(key);
    if (!found) return from === "" ? "absent" : idOf(from.replace(LAST_NAME, ""), name);
    const dir = /@workspace:(.*)/.exec(textOf(found[0]) ?? "")?.[1];
    return dir === undefined ? key : LINK + dir;
  }

  function entryOf(key: string, holders: readonly unknown[]): Entry {
    const tables = holders.flatMap((holder) => SECTIONS.map((section) => tableOf(tableOf(holder)[section])));
    return { label: "", needs: new Map(tables.flatMap(Object.keys).map((name) => [name, idOf(key, name)])) };
  }

  const entries = new Map([...installed].map(([key, row]) => [key, entryOf(key, row)]));
  const importers = new Map<string, string>();
  for (const [dir, holder] of Object.entries(tableOf(lock.workspaces))) {
    entries.set(`importer ${dir}`, entryOf(dir && (textOf(tableOf(holder).name) ?? ""), [holder]));
    importers.set(dir || ".", `importer ${dir}`);
  }
  return { entries, importers, settings: null };
}
