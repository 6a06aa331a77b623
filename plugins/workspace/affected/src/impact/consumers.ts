import { isChantError } from "chant-host/plugin";
import type { Plugin, Workspace } from "chant-host/plugin";
import { groupBy } from "chant-host/plugin-kit";
import type { Cause } from "../../contract.ts";
import type { Change, Services } from "../change.ts";
import type { Consumers } from "./spread.ts";

/** The workspace before the change, if it could be read then. */
async function workspaceAtBase(plugin: Plugin, { workspace, range }: Change): Promise<Workspace | null> {
  if (range.base === null) return null;
  try {
    const before = await plugin.workspaces.find({ dir: workspace.root, at: range.base });
    return before?.root === workspace.root ? before : null;
  } catch (error) {
    if (isChantError(error) && error.code !== "git-failed") return null;
    throw error;
  }
}

/** A join that base had counts too: renaming its output is just the change that breaks the consumer. */
export async function linkConsumers({ plugin, dependencies }: Services, change: Change): Promise<Consumers> {
  const { workspace } = change;
  const before =
    workspace.members.some(({ kind }) => kind === "chant") && (await workspaceAtBase(plugin, change));
  const links: { name: string; producer: string; cause: Cause }[] = [];
  for (const revision of before ? [workspace, before] : [workspace]) {
    for (const { consumer, producer } of await dependencies.links(revision))
      links.push({ name: consumer.name, producer, cause: { type: "link", member: producer } });
    for (const { consumer, producers, reasonFor } of await dependencies.possibleLinks(revision)) {
      for (const producer of producers) {
        const cause: Cause = { type: "possible-link", member: producer.name, message: reasonFor(producer) };
        links.push({ name: consumer.name, producer: producer.name, cause });
      }
    }
  }
  const byProducer = groupBy(links, ({ producer }) => producer);
  return (producer) =>
    (byProducer.get(producer) ?? []).flatMap(({ name, cause }) => {
      const consumer = workspace.member(name);
      return consumer ? [{ consumer, cause }] : [];
    });
}
