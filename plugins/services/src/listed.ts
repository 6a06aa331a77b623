import { isDeepStrictEqual } from "node:util";
import type { Definition, ListedService } from "../contract.ts";

export function isDown({ status }: ListedService): boolean {
  return ["stopped", "stopping", "failed"].includes(status);
}

/** Whether the supervisor has this definition, as far as its list tells. */
export function matches(
  listed: ListedService,
  { name, program, args, needs, httpPort }: Definition,
): boolean {
  const pairs = [
    [listed.name, name],
    [listed.program, program],
    [listed.args, args],
    [listed.commandLine, [program, ...args].join(" ")],
    [listed.needs?.toSorted(), needs.toSorted()],
    [listed.httpPort, httpPort],
  ];
  return pairs.every(([actual, wanted]) => actual === undefined || isDeepStrictEqual(actual, wanted));
}
