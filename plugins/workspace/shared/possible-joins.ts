import type { PossibleJoin } from "chant-host/contracts/links";
import type { Member } from "chant-host/plugin";
import { count } from "chant-host/plugin-kit";

export function describePossibleJoin({ consumer, producers, reasonFor }: PossibleJoin): string {
  const [first] = producers as [Member];
  const others = producers.length > 1 ? ` and ${count(producers.length - 1, "other member")}` : "";
  return `${consumer.name} may link to ${first.name}${others}: ${reasonFor(first)}`;
}
