import { linksField, linksService } from "chant-host/contracts/links";
import type { Plugin, Workspace } from "chant-host/plugin";

/** Who consumes whom, by member name. */
export class Consumers {
  readonly #byProducer = new Map<string, Set<string>>();

  add(producer: string, consumer: string): void {
    if (producer === consumer) return;
    const consumers = this.#byProducer.get(producer);
    if (consumers) consumers.add(consumer);
    else this.#byProducer.set(producer, new Set<string>().add(consumer));
  }

  of(producer: string): Iterable<string> {
    return this.#byProducer.get(producer) ?? [];
  }
}

/** Declared links count whatever their status, and so does each candidate of an ambiguous join. */
export async function linkConsumers(plugin: Plugin, workspace: Workspace): Promise<Consumers> {
  const consumers = new Consumers();
  for (const { entry, value } of workspace.values(linksField)) {
    if (entry) value.forEach((link) => consumers.add(link.member, entry.name));
  }
  if (!workspace.members.some(({ kind }) => kind === "chant")) return consumers;

  for (const row of (await (await plugin.optional(linksService))?.rows(workspace)) ?? []) {
    const joins = row.status === "ambiguous" ? row.candidates : [row];
    for (const { producer } of joins) consumers.add(producer, row.consumer);
  }
  return consumers;
}
