import { checksHook } from "chant-host/plugin";
import type { Awaitable, CheckContext, CheckFunction, Manifest, Plugin, Registry } from "chant-host/plugin";

export type Handler = (payload: never) => unknown;

/** The keys that a plugin's registrations are filed under. They read as they do in messages. */
export const keys = {
  command: (name: string): string => `the command "${name}"`,
  tap: (hook: string, name: string | null): string => (name ? `the check ${name}` : `a tap on ${hook}`),
  listener: (event: string): string => `a listener for ${event}`,
  service: (id: string): string => `the service ${id}`,
  contribution: (point: string, name: string): string => `the contribution "${name}" to ${point}`,
};

function declaredKeys(manifest: Manifest): Set<string> {
  const { commands = [], taps = [], checks = [], listens = [], provides = [], contributes = [] } = manifest;
  return new Set([
    ...commands.map(({ name }) => keys.command(name)),
    ...(manifest.extends ?? []).filter(({ handles }) => handles).map(({ command }) => keys.command(command)),
    ...taps.map(({ hook }) => keys.tap(hook, null)),
    ...checks.filter(({ internal }) => !internal).map(({ id }) => keys.tap(checksHook.id, id)),
    ...listens.map(keys.listener),
    ...provides.map(keys.service),
    ...contributes
      .filter(({ dataOnly }) => !dataOnly)
      .map(({ point, name }) => keys.contribution(point, name)),
  ]);
}

async function drain(findings: AsyncIterable<unknown>): Promise<unknown[]> {
  const all: unknown[] = [];
  for await (const finding of findings) all.push(finding);
  return all;
}

/** Runs a generator to its end while the call is still its plugin's, and without yielding if it needn't. */
function collect(result: unknown): Awaitable<unknown[]> {
  const candidate = (typeof result === "object" ? result : null) ?? {};
  if (Symbol.iterator in candidate) return [...(candidate as Iterable<unknown>)];
  if (Symbol.asyncIterator in candidate) return drain(candidate as AsyncIterable<unknown>);
  if ("then" in candidate) return Promise.resolve(candidate).then(collect);
  throw new Error(
    `a check must return or yield its findings, and it returned ${result === null ? "null" : typeof result}`,
  );
}

/** Runs a plugin's definition, and holds it to its manifest in both directions. */
export async function collectRegistrations(
  definition: unknown,
  plugin: Plugin,
): Promise<Map<string, unknown>> {
  const declared = declaredKeys(plugin.manifest);
  const registered = new Map<string, unknown>();
  let sealed = false;

  const add = (key: string, value: unknown): void => {
    if (sealed) throw new Error(`it registers ${key} after its activation has ended`);
    if (!declared.has(key)) throw new Error(`it registers ${key}, which its manifest does not declare`);
    if (registered.has(key)) throw new Error(`it registers ${key} twice`);
    registered.set(key, value);
  };
  const asTap = (check: CheckFunction) => (context: CheckContext) =>
    collect(check(Object.freeze({ ...context, plugin })));
  const registry: Registry = {
    command: (command, handler) =>
      add(keys.command(typeof command === "string" ? command : command.id), handler),
    check: (id, check) => add(keys.tap(checksHook.id, id), asTap(check)),
    tap: (hook, tap) => add(keys.tap(hook.id, null), tap),
    on: (event, listener) => add(keys.listener(event.id), listener),
    provide: (token, factory) => add(keys.service(token.id), factory),
    contribute: (point, name, value) => add(keys.contribution(point.id, name), value),
  };

  if (typeof definition === "function") await definition(Object.freeze(registry), plugin);
  else if (plugin.manifest.entry)
    throw new Error("its entry's default export is not a function; export definePlugin(...)");
  sealed = true;

  const missing = [...declared].find((key) => !registered.has(key));
  if (missing) throw new Error(`its manifest declares ${missing}, which it never registers`);
  return registered;
}
