import { withPlugin } from "chant-host/plugin";
import type { JsonObject } from "chant-host/plugin";
import { joinPath, selfAndAncestors } from "chant-host/plugin-kit";
import type { LockfileChange, LockfileReader } from "../../contract.ts";
import { SECTIONS } from "../ecosystems/npm/specifiers.ts";
import { parseJsonObject } from "../formats/json.ts";
import { tableOf, textOf } from "../formats/tables.ts";
import { changedPackages } from "./compare.ts";
import type { Entry, Lock } from "./compare.ts";
import { LINK } from "./indirect.ts";

/** Version 1 has no `packages` and no workspaces, so it gives no importer. */
export function npmLock(lock: JsonObject): Lock {
  const installed = new Map(
    Object.entries(tableOf(lock.packages)).map(([dir, value]) => [dir || ".", tableOf(value)]),
  );

  /** As Node finds it. */
  function idOf(from: string, name: string): string {
    for (const dir of selfAndAncestors(from)) {
      const place = joinPath(dir, `node_modules/${name}`);
      const found = installed.get(place);
      if (found) return found.link ? `${LINK}${textOf(found.resolved)}` : place;
    }
    return "absent";
  }

  const entries = new Map<string, Entry>();
  const importers = new Map<string, string>();
  for (const [dir, found] of installed) {
    const isOwn = !dir.includes("node_modules/");
    const names = SECTIONS.flatMap((section) => Object.keys(tableOf(found[section])));
    const label = isOwn ? "" : JSON.stringify([found.name, found.version, found.resolved, found.integrity]);
    entries.set(dir, { label, needs: new Map(names.map((name) => [name, idOf(dir, name)])) });
    if (isOwn) importers.set(dir, dir);
  }
  return { entries, importers, tools: ".", settings: null };
}

export const readNpmLock: LockfileReader = withPlugin(({ json }, change: LockfileChange) =>
  changedPackages(change, (text) => npmLock(parseJsonObject(json, { path: change.path, text }))),
);
