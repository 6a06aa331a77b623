import type { Ledger, LedgerSnapshot } from "chant-host/contracts/ledger";
import { spentIn } from "./decide.ts";
import { linesOf, readGateLines } from "./lines.ts";
import type { GateRequest } from "../contract.ts";

async function prefixesFrom(snapshot: LedgerSnapshot, prefix: string): Promise<string[]> {
  const members = await snapshot.list(`${prefix}_members`);
  const nested = await Promise.all(
    members.map(({ name }) => prefixesFrom(snapshot, `${prefix}_members/${name}/`)),
  );
  return [prefix, ...nested.flat()];
}

/** A seal does not cover the member, so a spent approval would come back to life if copied to another ledger. */
export async function spentInAnyLedger(
  ledger: Ledger,
  snapshot: LedgerSnapshot,
  { op, gate, environment }: GateRequest,
): Promise<Set<string>> {
  const paths = (await prefixesFrom(snapshot, "")).map((prefix) =>
    ledger.pathOf(prefix, { kind: "gates", name: op }),
  );
  const files = await Promise.all(paths.map((path) => readGateLines(snapshot, path, op)));
  return new Set(files.flatMap(({ records }) => spentIn(linesOf(records, gate, environment))));
}
