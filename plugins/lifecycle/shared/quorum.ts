import type { Quorum } from "chant-host/contracts/gates";

/** A run's quorum, held to the one that a reviewed version of its Op asks for. */
export function heldToQuorum(stated: Quorum | undefined, asked: Quorum): Quorum {
  const roles = asked.roles?.length ? asked.roles : stated?.roles;
  return { count: Math.max(asked.count, stated?.count ?? 1), roles };
}
