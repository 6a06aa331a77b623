import type { GitHistory } from "chant-host/contracts/history";
import type { Plugin } from "chant-host/plugin";
import type { Claims, Leases, Ledger } from "../contract.ts";
import { droppedLines } from "./branch/dropped.ts";
import { openSnapshot } from "./branch/snapshot.ts";
import { newestTip, remoteTip } from "./branch/tips.ts";
import write from "./branch/write.ts";
import { giveBack, take } from "./claims/change.ts";
import { findClaims } from "./claims/refs.ts";
import changeLease from "./leases/change.ts";
import hold from "./leases/hold.ts";
import { listLeases } from "./leases/refs.ts";
import type { Services } from "./needs.ts";
import { pathOf } from "./paths.ts";
import { locate, prefixes } from "./places.ts";
import sync from "./sync/sync.ts";

export function createLedger(services: Services): Ledger {
  const { plugin, histories } = services;
  const open = (): GitHistory => histories.of(plugin.git.open());
  return {
    pathOf,
    locate: (dir) => locate(services, dir),
    prefixes: (workspace) => prefixes(services, workspace),
    async read(side) {
      const repository = open();
      return openSnapshot(repository, await (side === "remote" ? remoteTip : newestTip)(repository));
    },
    keepsLines: async (earlier, later) => (await droppedLines(open(), earlier, later)).length === 0,
    write: (request) => write(services, request),
    fetch: () => sync(services, "fetch"),
    push: () => sync(services, "push"),
  };
}

export function createLeases(plugin: Plugin): Leases {
  return {
    list: async () => listLeases(plugin.git.open()),
    change: (...args) => changeLease(plugin, ...args),
    hold: (name, work) => hold(plugin, name, work),
  };
}

export function createClaims({ git }: Plugin): Claims {
  return {
    find: async (ids) => findClaims(git.open(), ids),
    take: async (...args) => take(git.open(), ...args),
    giveBack: async (ids) => giveBack(git.open(), ids),
  };
}
