import type { Plugin } from "./plugin.ts";
import type { ServiceToken } from "./tokens.ts";

/** A service of a plugin that may be off. */
export interface OptionalService<Service> {
  readonly optional: ServiceToken<Service>;
}

/** The services that a handler wants, by the names that it calls them. */
export type Needs = Readonly<Record<string, ServiceToken<unknown> | OptionalService<unknown>>>;

/** What the container hands over: the services, and the handler's own plugin. */
export type Injected<Wanted extends Needs = Record<never, never>> = { readonly plugin: Plugin } & {
  readonly [Name in keyof Wanted]: Wanted[Name] extends OptionalService<infer Service>
    ? Service | null
    : Wanted[Name] extends ServiceToken<infer Service>
      ? Service
      : never;
};

/** For a service of a plugin under `uses`. It is null while that plugin is off. */
export function optional<Service>(token: ServiceToken<Service>): OptionalService<Service> {
  return { optional: token };
}

/**
 * Declares the services of a command, check, tap, listener, factory or contributed function. The host resolves them
 * before the first call, and passes them ahead of the usual arguments.
 */
export function inject<Wanted extends Needs, Args extends unknown[], Result>(
  needs: Wanted,
  handler: (services: Injected<Wanted>, ...args: Args) => Result,
): (...args: Args) => Result {
  const unbound = (): never => {
    throw new Error("only the host can call an injected function, since it supplies the services");
  };
  return Object.assign(unbound, { injection: { needs, handler } });
}

/** For a function that takes its plugin ahead of the usual arguments, and no service. */
export function withPlugin<Args extends unknown[], Result>(
  handler: (plugin: Plugin, ...args: Args) => Result,
): (...args: Args) => Result {
  return inject({}, ({ plugin }, ...args: Args) => handler(plugin, ...args));
}

/** The same services from another view of the plugin, such as the one that `plugin.governed()` gives. */
export async function servicesOf<Wanted extends Needs>(
  plugin: Plugin,
  needs: Wanted,
): Promise<Injected<Wanted>> {
  const resolving = Object.entries(needs).map(async ([name, need]) => {
    const service = await ("optional" in need ? plugin.optional(need.optional) : plugin.resolve(need));
    return [name, service] as const;
  });
  return Object.freeze({ plugin, ...Object.fromEntries(await Promise.all(resolving)) }) as Injected<Wanted>;
}
