import { writerService } from "chant-host/plugin";
import type { Action, ApplyDocument, ApplyInput, Definition } from "../../contract.ts";
import { serviceNamed } from "../box.ts";
import type { Box } from "../box.ts";
import { define } from "./define.ts";
import { ownershipFile, readOwnership } from "./ownership.ts";
import type { Ownership } from "./ownership.ts";
import { planApply } from "./plan.ts";
import type { Plan } from "./plan.ts";

async function definitionsOf(box: Box, only: ApplyInput["only"]): Promise<Definition[]> {
  for (const name of only ?? []) await serviceNamed(box, name);
  const chosen = box.services.filter(({ name, optional }) => (only ? only.includes(name) : !optional));
  return chosen.map((service) => define(box, service));
}

async function carryOut({ supervisor, report }: Box, plan: Plan, ownership: Ownership): Promise<void> {
  async function remove(name: string): Promise<void> {
    await supervisor.delete(name);
    ownership.release(name);
  }

  if (plan.displaced) await remove(plan.displaced);
  for (const { definition, action } of plan.changes) {
    const { name } = definition;
    if (action !== "left") report(`applying ${name}`);
    if (action === "replaced" && name !== plan.displaced) await remove(name);
    // A create that fails may still leave the service defined.
    ownership.claim(definition);
    if (action === "created" || action === "replaced") await supervisor.create(definition);
    if (action === "started") await supervisor.start(name);
    if (action === "restarted") await supervisor.restart(name);
  }
  for (const name of plan.pruned.filter((dropped) => dropped !== plan.displaced)) {
    report(`deleting ${name}`);
    await remove(name);
  }
}

async function planAndCarryOut(
  box: Box,
  input: ApplyInput,
  definitions: readonly Definition[],
): Promise<Plan> {
  const [services, ownership] = await Promise.all([box.supervisor.list(), readOwnership(box)]);
  const listed = new Map(services.map((service) => [service.name, service]));
  const plan = planApply({ box, input, definitions, listed, ownership });
  if (!input.dryRun) await carryOut(box, plan, ownership).finally(ownership.save);
  return plan;
}

export async function applyServices(box: Box, input: ApplyInput): Promise<ApplyDocument> {
  const { only, dryRun = false } = input;
  const definitions = await definitionsOf(box, only);
  const work = (): Promise<Plan> => planAndCarryOut(box, input, definitions);
  const writer = await box.plugin.resolve(writerService);
  const { changes, pruned, foreign } = await (dryRun ? work() : writer.withLock(ownershipFile(box), work));

  const services = [
    ...changes.map(({ definition, action }) => ({ name: definition.name, action })),
    ...pruned.map((name) => ({ name, action: "deleted" as const })),
  ];
  const named = (...actions: Action[]): string[] =>
    services.filter(({ action }) => actions.includes(action)).map(({ name }) => name);
  const [applied, started] = [named("created", "replaced"), named("started", "restarted")];
  return { member: box.member.name, dryRun, services, applied, started, foreign };
}
