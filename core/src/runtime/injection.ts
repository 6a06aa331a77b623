import { servicesOf } from "chant-host/plugin";
import type { Needs, Plugin } from "chant-host/plugin";

interface Injection {
  readonly needs: Needs;
  readonly handler: (services: object, ...args: unknown[]) => unknown;
}

/** Gives a function from `inject` its services, out of its plugin's scope. Any other value is left as it is. */
export async function injected(value: unknown, plugin: Plugin): Promise<unknown> {
  const injection = typeof value === "function" && (Reflect.get(value, "injection") as Injection | undefined);
  if (!injection) return value;
  const services = await servicesOf(plugin, injection.needs);
  return (...args: unknown[]) => injection.handler(services, ...args);
}
