import { ChantError } from "chant-host/plugin";
import type { Action, ApplyInput, Definition, ListedService, Service } from "../../contract.ts";
import { locateField } from "../box.ts";
import type { Box } from "../box.ts";
import { isDown, matches } from "../listed.ts";
import { startOrder } from "../start-order.ts";
import { ownershipFile } from "./ownership.ts";
import type { Ownership } from "./ownership.ts";

export interface Change {
  readonly definition: Definition;
  readonly action: Exclude<Action, "deleted">;
}

export interface Plan {
  /** The service that must give up the HTTP port before anything else is done. */
  readonly displaced: string | undefined;
  /** In start order. */
  readonly changes: readonly Change[];
  /** Each before those it needs. */
  readonly pruned: readonly string[];
  readonly foreign: readonly string[];
}

/** What is wanted, and what is there. */
export interface Situation {
  readonly box: Box;
  readonly input: ApplyInput;
  readonly definitions: readonly Definition[];
  readonly listed: ReadonlyMap<string, ListedService>;
  readonly ownership: Ownership;
}

function conflict(
  { box }: Situation,
  name: string,
  field: keyof Service,
  problem: string,
  remedy: string,
): ChantError {
  return new ChantError("service-conflict", `service "${name}" can't be applied: ${problem}`, {
    location: locateField(box, name, field),
    remedy,
  });
}

function actionFor({ input, listed }: Situation, definition: Definition): Change["action"] {
  const current = listed.get(definition.name);
  if (!current) return "created";
  if (!matches(current, definition)) return "replaced";
  if (input.start && isDown(current)) return "started";
  return input.restart ? "restarted" : "left";
}

/** A replacement deletes before it creates, so a create that is bound to fail would lose the service. */
function requireCreatable(situation: Situation, { name, needs }: Definition): void {
  const { box, definitions, listed, ownership } = situation;
  const missing = needs.find(
    (need) => !listed.has(need) && !definitions.some((other) => other.name === need),
  );
  if (missing) {
    const problem = `it needs "${missing}", which the supervisor does not have`;
    throw conflict(situation, name, "needs", problem, `Apply that too, with --only ${missing}.`);
  }
  const current = listed.get(name);
  const owner = current && !ownership.isOurs(current) && ownership.otherOwner(current);
  if (owner)
    throw conflict(
      situation,
      name,
      "name",
      `the box ${owner} runs another by that name`,
      `Rename one of the two. If that box is gone, remove it from ${ownershipFile(box)}.`,
    );
}

function displacedHolder(situation: Situation, pruned: readonly string[]): string | undefined {
  const { definitions, listed } = situation;
  const taker = definitions.find(({ httpPort }) => httpPort !== null);
  const holder = [...listed.values()].find(({ httpPort }) => httpPort != null);
  if (!taker || !holder || listed.get(taker.name)?.httpPort != null) return undefined;
  if (pruned.includes(holder.name) || definitions.some(({ name }) => name === holder.name))
    return holder.name;
  const remedy = `Apply both together, or delete "${holder.name}" in the supervisor.`;
  throw conflict(situation, taker.name, "httpPort", `"${holder.name}" holds the HTTP port`, remedy);
}

/** Decides everything, and refuses what is bound to fail, before anything is changed. */
export function planApply(situation: Situation): Plan {
  const { box, input, definitions, listed, ownership } = situation;
  const declared = new Set(box.services.map(({ name }) => name));
  const undeclared = [...listed.values()].filter(({ name }) => !declared.has(name));
  const isOursAlone = (service: ListedService): boolean =>
    ownership.isOurs(service) && !ownership.otherOwner(service);
  const dropped = input.prune === false || input.only ? [] : undeclared.filter(isOursAlone);
  const pruned = startOrder(dropped)
    .map(({ name }) => name)
    .reverse();

  const displaced = displacedHolder(situation, pruned);
  const displacedFirst = definitions.toSorted(
    (a, b) => Number(b.name === displaced) - Number(a.name === displaced),
  );
  const changes = startOrder(displacedFirst).map((definition) => ({
    definition,
    action: actionFor(situation, definition),
  }));
  for (const { definition, action } of changes)
    if (action === "created" || action === "replaced") requireCreatable(situation, definition);

  const foreign = undeclared.filter((service) => !isOursAlone(service)).map(({ name }) => name);
  return { displaced, changes, pruned, foreign };
}
