import type { JsonObject, Manifest, Plugin, Rules, ServiceToken } from "chant-host/plugin";
import { HOST } from "../about.ts";
import { validatorOf } from "../json/problems.ts";
import type { KnownPlugin, PluginCode } from "../plugins/known-plugin.ts";
import type { PluginSet } from "../plugins/plugin-set.ts";
import { namedSlot } from "../plugins/schema-slots.ts";
import type { Bus } from "./bus.ts";
import type { Container } from "./container.ts";
import type { RunContext } from "./context.ts";
import type { ExtensionPoints } from "./extension-points.ts";
import type { Hooks } from "./hooks.ts";

export interface ViewDependencies {
  readonly context: RunContext;
  readonly plugins: PluginSet;
  readonly container: Container;
  readonly hooks: Hooks;
  readonly points: ExtensionPoints;
  readonly bus: Bus;
  readonly rules: () => Rules | null;
}

interface Subject {
  readonly plugin: KnownPlugin;
  readonly options: JsonObject;
  readonly code: PluginCode;
  readonly governed: Plugin["governed"];
}

function ownerOf(token: { readonly id: string }): string {
  return token.id.slice(0, token.id.indexOf("."));
}

function requireListed(manifest: Manifest, list: "owns" | "modules", item: string): void {
  if (!manifest[list]?.includes(item))
    throw new Error(`it calls ${item}, which its manifest does not list under "${list}"`);
}

/** Builds what a plugin sees of the host, which is only what its manifest declares. */
export function createPluginView(
  { context, plugins, container, hooks, points, bus, rules }: ViewDependencies,
  { plugin, options, code, governed }: Subject,
): Plugin {
  const { manifest } = plugin;
  const scope = container.scopeFor(manifest.id);
  const required = ["host", manifest.id, ...(manifest.needs ?? [])];

  function owned<Token extends { readonly id: string }>(token: Token): Token {
    requireListed(manifest, "owns", token.id);
    return token;
  }

  async function resolve<Service>(token: ServiceToken<Service>): Promise<Service> {
    if (required.includes(ownerOf(token))) return container.resolve(token, scope);
    throw new Error(
      `it resolves ${token.id}, but its manifest does not list "${ownerOf(token)}" under "needs"`,
    );
  }

  async function optional<Service>(token: ServiceToken<Service>): Promise<Service | null> {
    if (!manifest.uses?.includes(ownerOf(token))) return resolve(token);
    return scope.hasRegistration(token.id) ? container.resolve(token, scope) : null;
  }

  return Object.freeze<Plugin>({
    ...container.hostServices(scope),
    id: manifest.id,
    manifest,
    options,
    directory: code.directory,
    host: HOST,
    cwd: context.cwd,
    env: context.env,
    get rules(): Rules | null {
      return rules();
    },
    resolve,
    optional,
    isEnabled: (id) => plugins.isEnabled(id),
    async validator(name) {
      const source = manifest.schemas?.[name];
      if (source === undefined) throw new Error(`its manifest has no schema called "${name}"`);
      return validatorOf(await plugin.schema(namedSlot(name, source)));
    },
    async moduleFile(source) {
      requireListed(manifest, "modules", source);
      return code.moduleFile(source);
    },
    enforce: (hook, ...rest) => hooks.enforce(owned(hook), ...rest),
    waterfall: (hook, ...rest) => hooks.waterfall(owned(hook), ...rest),
    call: (hook, ...rest) => hooks.call(owned(hook), ...rest),
    callEach: (hook, ...rest) => hooks.callEach(owned(hook), ...rest),
    contributions: (point, circumstances) => points.contributions(owned(point), circumstances),
    emit: (event, payload) => bus.emit(owned(event), payload),
    governed,
  });
}
