import {
  anyEvent,
  ChantError,
  commandFinishedEvent,
  definePlugin,
  filesWrittenEvent,
  pointerTo,
} from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { valueAt, wildcard } from "chant-host/plugin-kit";
import type { Options, Target } from "./options.ts";

/** The host's other events can fire before base's rules are read, and say nothing that a person waits for. */
const OF_THE_HOST = [commandFinishedEvent.id, filesWrittenEvent.id];

function wants({ events, match = {} }: Target, event: string, payload: unknown): boolean {
  return (
    events.some((pattern) => wildcard(pattern)(event)) &&
    Object.entries(match).every(([key, value]) => valueAt(payload, pointerTo(key)) === value)
  );
}

/** A target on a misspelt event would wait for ever, so every command ends by saying so. */
function requireKnownEvents({ options, catalogue, json }: Plugin<Options>): void {
  const known = [...OF_THE_HOST, ...catalogue.plugins.flatMap(({ manifest }) => manifest?.owns ?? [])];
  const unknown = options.targets
    .flatMap(({ events }) => events)
    .find((pattern) => !known.some(wildcard(pattern)));
  if (unknown === undefined) return;
  const advice = json.suggest(unknown, known, "The manual lists the events.");
  throw new ChantError("notify-failed", `notify: no event is called ${unknown}. ${advice}`);
}

export default definePlugin<Options>((register, plugin) => {
  register.on(anyEvent, async (payload, event) => {
    if (event.startsWith("host.") && !OF_THE_HOST.includes(event)) return;
    // A target that runs chant must not set itself off.
    if (plugin.env.CHANT_EVENT) return;
    const targets = plugin.options.targets.filter((target) => wants(target, event, payload));
    if (targets.length > 0) {
      const { deliver } = await import("./deliver.ts");
      await deliver(plugin, targets, event, payload);
    }
    if (event === commandFinishedEvent.id) requireKnownEvents(plugin);
  });
});
