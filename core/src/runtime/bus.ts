import { messageOf } from "chant-host/plugin";
import type { Awaitable, EventToken } from "chant-host/plugin";
import type { KnownPlugin } from "../plugins/known-plugin.ts";
import { keys } from "./registrations.ts";
import type { Runtime } from "./runtime.ts";

export class Bus {
  readonly #runtime: Runtime;
  /** While false, only the program around the host hears events. */
  reachesPlugins = true;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** Tells each listener in plugin order. `except` is a plugin that is in no state to hear it. */
  async emit<Payload>(event: EventToken<Payload>, payload: Payload, except?: KnownPlugin): Promise<void> {
    const { plugins, setting, activation, attribution } = this.#runtime;
    const warn = (error: unknown): void => setting.observer.onWarning?.(messageOf(error));
    await Promise.resolve(setting.observer.onEvent?.(event.id, payload)).catch(warn);

    if (!this.reachesPlugins) return;
    for (const plugin of plugins.enabled) {
      if (plugin === except || !plugin.manifest.listens?.includes(event.id)) continue;
      try {
        const listener = await activation.registration<(payload: Payload) => Awaitable<void>>(
          plugin,
          keys.listener(event.id),
        );
        // Each gets a copy, so that none can change what the emitter or the next listener sees.
        await attribution.call(plugin, { during: event.id, subject: null }, () =>
          listener(structuredClone(payload)),
        );
      } catch (error) {
        warn(error);
      }
    }
  }
}
