import { pluginActivatedEvent, pluginFailedEvent } from "chant-host/plugin";
import type { GovernedPlugin, GovernOptions, Rules } from "chant-host/plugin";
import { homeOf } from "../config/home.ts";
import { loadHostConfig } from "../config/load.ts";
import { NO_CONFIG } from "../config/source.ts";
import { DeclarationLoader } from "../declaration/load.ts";
import { resolvePlugins } from "../plugins/plugin-set.ts";
import type { PluginSet } from "../plugins/plugin-set.ts";
import { Activation } from "./activation.ts";
import { Attribution } from "./attribution.ts";
import { Bus } from "./bus.ts";
import { Container } from "./container.ts";
import type { RunContext } from "./context.ts";
import { ExtensionPoints } from "./extension-points.ts";
import { Hooks } from "./hooks.ts";
import { createPluginView } from "./plugin-view.ts";
import type { Runtime } from "./runtime.ts";

async function governedView(from: Runtime, id: string, options: GovernOptions): Promise<GovernedPlugin> {
  const { govern } = await import("./governance.ts");
  const { activation, plugins } = await govern(from, options);
  return (await activation.view(plugins.require(id))) as GovernedPlugin;
}

/** The only place that knows every part. Each is given just those that it uses. */
function wire(context: RunContext, plugins: PluginSet): Runtime {
  const { observer, cwd } = context;
  const { config } = plugins;
  const rules = (): Rules | null => runtime.rules;

  const attribution = new Attribution({
    observer,
    timeoutSeconds: config.value.timeoutSeconds,
    async onCrash(plugin, { during, subject }, { message }) {
      // A listener that crashes on this very event must not cause it again.
      if (during === pluginFailedEvent.id) return;
      const failure = { plugin: plugin.manifest.id, version: plugin.version, during, subject, message };
      await bus.emit(pluginFailedEvent, failure, plugin);
    },
  });
  const activation: Activation = new Activation({
    config,
    observer,
    attribution,
    onActivated: ({ manifest, version }) => bus.emit(pluginActivatedEvent, { plugin: manifest.id, version }),
    createView(plugin, options, code) {
      const governed = (given: GovernOptions = {}): Promise<GovernedPlugin> =>
        governedView(runtime, plugin.manifest.id, given);
      return createPluginView(
        { context, plugins, container, hooks, points, bus, rules },
        { plugin, options, code, governed },
      );
    },
  });
  const bus = new Bus({ plugins, observer, activation, attribution });
  const hooks = new Hooks({ plugins, activation, attribution, cwd });
  const points = new ExtensionPoints({ plugins, activation, attribution, cwd });
  const declarations = new DeclarationLoader({ context, plugins, hooks, bus, rules });
  const container = new Container({ context, plugins, activation, attribution, declarations });

  const runtime: Runtime = {
    context,
    plugins,
    container,
    activation,
    attribution,
    bus,
    declarations,
    rules: null,
    bootAnother: boot,
  };
  return runtime;
}

/** Reads the host config and the manifests. No plugin's code is imported. */
export async function boot(context: RunContext, home = homeOf(context.startDir)): Promise<Runtime> {
  return wire(context, await resolvePlugins(await loadHostConfig(home), home));
}

/** Every built-in and nothing else, whatever the host config says. */
export async function bootStock(context: RunContext): Promise<Runtime> {
  return wire(context, await resolvePlugins(NO_CONFIG, homeOf(context.startDir)));
}
