import { pluginActivatedEvent } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import type { KnownPlugin } from "../plugins/known-plugin.ts";
import { optionsFor } from "../plugins/options.ts";
import { createPluginView } from "./plugin-view.ts";
import { collectRegistrations } from "./registrations.ts";
import type { Runtime } from "./runtime.ts";

export interface ActivePlugin {
  readonly view: Plugin;
  /** By the keys of `registrations.ts`. Every declared one is there. */
  readonly registered: ReadonlyMap<string, unknown>;
}

/** Imports each plugin when something first needs it, and not before. */
export class Activation {
  readonly #runtime: Runtime;
  readonly #started = new Map<KnownPlugin, Promise<ActivePlugin>>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async activate(plugin: KnownPlugin): Promise<ActivePlugin> {
    const started = this.#started.get(plugin);
    if (started) return started;

    const starting = this.#start(plugin);
    this.#started.set(plugin, starting);
    const active = await starting;
    await this.#runtime.bus.emit(pluginActivatedEvent, {
      plugin: plugin.manifest.id,
      version: plugin.version,
    });
    return active;
  }

  async registration<Value>(plugin: KnownPlugin, key: string): Promise<Value> {
    return (await this.activate(plugin)).registered.get(key) as Value;
  }

  async #start(plugin: KnownPlugin): Promise<ActivePlugin> {
    const runtime = this.#runtime;
    const options = await optionsFor(plugin, runtime.config);
    if (plugin.source !== "built-in") await runtime.setting.observer.onOutsideCode?.();
    const { definition, directory } = await runtime.attribution.call(
      plugin,
      { during: "import", subject: null },
      plugin.load,
    );
    const view = createPluginView(runtime, plugin, { options, directory });
    const register = (): Promise<Map<string, unknown>> => collectRegistrations(definition, view);
    return {
      view,
      registered: await runtime.attribution.call(plugin, { during: "activation", subject: null }, register),
    };
  }
}
