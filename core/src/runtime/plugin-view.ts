import type { GovernedPlugin, JsonObject, Plugin, Rules, ServiceToken } from "chant-host/plugin";
import { HOST } from "../about.ts";
import { validatorOf } from "../json/problems.ts";
import type { KnownPlugin } from "../plugins/known-plugin.ts";
import { namedSlot } from "../plugins/schema-slots.ts";
import { createScope } from "./container.ts";
import type { Runtime } from "./runtime.ts";

function ownerOf(token: { readonly id: string }): string {
  return token.id.slice(0, token.id.indexOf("."));
}

/** Builds what a plugin sees of the host, which is only what its manifest declares. */
export function createPluginView(
  runtime: Runtime,
  plugin: KnownPlugin,
  given: { options: JsonObject; directory: string },
): Plugin {
  const { manifest } = plugin;
  const scope = createScope(runtime.container, manifest.id);
  const required = ["host", manifest.id, ...(manifest.needs ?? [])];

  const owned = <Token extends { readonly id: string }>(token: Token): Token => {
    if (manifest.owns?.includes(token.id)) return token;
    throw new Error(`it calls ${token.id}, which its manifest does not list under "owns"`);
  };

  async function resolve<Service>(token: ServiceToken<Service>): Promise<Service> {
    if (required.includes(ownerOf(token))) return scope.resolve(token.id);
    throw new Error(
      `it resolves ${token.id}, but its manifest does not list "${ownerOf(token)}" under "needs"`,
    );
  }

  async function optional<Service>(token: ServiceToken<Service>): Promise<Service | null> {
    if (!manifest.uses?.includes(ownerOf(token))) return resolve(token);
    return runtime.isEnabled(ownerOf(token)) ? scope.resolve(token.id) : null;
  }

  return Object.freeze<Plugin>({
    id: manifest.id,
    manifest,
    ...given,
    host: HOST,
    cwd: runtime.setting.cwd,
    env: runtime.setting.env,
    get rules(): Rules | null {
      return runtime.rules;
    },
    resolve,
    optional,
    isEnabled: (id) => runtime.isEnabled(id),
    async validator(name) {
      const source = manifest.schemas?.[name];
      if (source === undefined) throw new Error(`its manifest has no schema called "${name}"`);
      return validatorOf(await plugin.schema(namedSlot(name, source)));
    },
    call: (hook, payload, circumstances) => runtime.hooks.call(owned(hook), payload, circumstances),
    callEach: (hook, payloadFor, circumstances) =>
      runtime.hooks.callEach(owned(hook), payloadFor, circumstances),
    contributions: (point, circumstances) => runtime.hooks.contributions(owned(point), circumstances),
    emit: (event, payload) => runtime.bus.emit(owned(event), payload),
    async governed(options = {}) {
      const governed = await (await import("./governance.ts")).govern(runtime, options);
      return (await governed.activation.activate(governed.require(manifest.id))).view as GovernedPlugin;
    },
  });
}
