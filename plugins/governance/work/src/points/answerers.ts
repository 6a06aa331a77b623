import type { Trust } from "chant-host/contracts/identity";
import { ChantError } from "chant-host/plugin";
import { count, normalisePrincipal } from "chant-host/plugin-kit";
import type { Decider } from "./points-file.ts";

/** The people whose answer counts. Fails with `quorum-not-met`. */
export function countAnswerers(
  trust: Trust | undefined,
  { count: needed = 1, roles }: Decider,
  names: readonly string[],
  asker: string | null,
): string[] {
  const objectionTo = (name: string): string | null => {
    const held = trust?.rolesOf(name) ?? [];
    if (held.includes("agent")) return `${name} is an agent`;
    if (asker !== null && normalisePrincipal(asker) === normalisePrincipal(name))
      return `${name} asked the question`;
    return roles && !roles.some((role) => held.includes(role))
      ? `${name} is not ${roles.join(" or ")}`
      : null;
  };

  const byPrincipal = new Map(names.map((name) => [normalisePrincipal(name), name]));
  byPrincipal.delete("");
  const distinct = [...byPrincipal.values()];
  const counted = distinct.filter((name) => objectionTo(name) === null);
  if (counted.length >= needed) return counted;
  const objections = distinct.flatMap((name) => objectionTo(name) ?? []);
  const message = [
    `the answer has ${counted.length} of the ${count(needed, "person", "people")} it needs`,
    ...objections,
  ];
  throw new ChantError("quorum-not-met", message.join("; "), { remedy: "Give --by once for each person." });
}
