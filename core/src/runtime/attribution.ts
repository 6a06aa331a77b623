import { ChantError, isChantError, messageOf, pluginFailedEvent } from "chant-host/plugin";
import type { Awaitable } from "chant-host/plugin";
import type { KnownPlugin } from "../plugins/known-plugin.ts";
import type { Runtime } from "./runtime.ts";
import type { PluginCall } from "./setting.ts";

const DEFAULT_TIMEOUT_SECONDS = 30;

export interface Occasion extends Omit<PluginCall, "plugin"> {
  /** The call may rightly take any time, as a command may. */
  readonly unbounded?: boolean;
}

type Callable = (...args: unknown[]) => unknown;

function describe({ during, subject }: Occasion): string {
  const where = during.replace(/^host\./, "");
  return subject === null ? where : `${where} (${subject})`;
}

/** Gives every call into a plugin an owner: it is timed, and its crash names the plugin. */
export class Attribution {
  readonly #runtime: Runtime;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async call<Result>(
    plugin: KnownPlugin,
    occasion: Occasion,
    work: () => Awaitable<Result>,
  ): Promise<Result> {
    const call = { plugin: plugin.manifest.id, during: occasion.during, subject: occasion.subject };
    const started = performance.now();
    try {
      if (plugin.source === "built-in") return await work();
      const { supervise } = await import("./supervision.ts");
      const seconds = this.#runtime.config.value.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
      return await supervise(call, occasion.unbounded ? null : seconds * 1000, work);
    } catch (error) {
      throw await this.#announce(plugin, occasion, error);
    } finally {
      this.#runtime.setting.observer.onCall?.(call, performance.now() - started);
    }
  }

  /** Wraps a service or contribution, so that a crash in it, or in one of its methods, is blamed on its plugin. */
  blamed<Value>(plugin: KnownPlugin, occasion: Occasion, value: Value): Value {
    const rethrow = async (error: unknown): Promise<never> => {
      throw await this.#announce(plugin, occasion, error);
    };
    const wrap = (method: Callable, self: unknown): Callable =>
      new Proxy(method, {
        apply(target, _self, args): unknown {
          try {
            const result = Reflect.apply(target, self, args);
            return result instanceof Promise ? result.catch(rethrow) : result;
          } catch (error) {
            throw crashOf(plugin, occasion, error);
          }
        },
      });

    if (typeof value === "function") return wrap(value as Callable, undefined) as Value;
    // A proxy may not alter what a frozen object's properties give.
    if (typeof value !== "object" || value === null || Array.isArray(value) || Object.isFrozen(value))
      return value;
    return new Proxy(value, {
      get(target, key): unknown {
        const property: unknown = Reflect.get(target, key);
        return typeof property === "function" && key !== "constructor"
          ? wrap(property as Callable, target)
          : property;
      },
    });
  }

  async #announce(plugin: KnownPlugin, occasion: Occasion, thrown: unknown): Promise<ChantError> {
    const error = crashOf(plugin, occasion, thrown);
    const { during, subject } = occasion;
    // A listener that crashes on this very event must not cause it again.
    if (error !== thrown && during !== pluginFailedEvent.id) {
      const failure = {
        plugin: plugin.manifest.id,
        version: plugin.version,
        during,
        subject,
        message: error.message,
      };
      await this.#runtime.bus.emit(pluginFailedEvent, failure, plugin);
    }
    return error;
  }
}

/** An error that was meant for the user passes unchanged. */
function crashOf(plugin: KnownPlugin, occasion: Occasion, thrown: unknown): ChantError {
  if (isChantError(thrown)) return thrown;
  const { id } = plugin.manifest;
  const origin = plugin.source === "built-in" ? "built in" : `${plugin.key} ${plugin.version}`;
  return new ChantError(
    "plugin-failed",
    `plugin "${id}" (${origin}) failed in ${describe(occasion)}: ${messageOf(thrown)}`,
    {
      remedy: "Report it to the plugin's authors; CHANT_DEBUG=1 shows the stack.",
      details: { plugin: id, key: plugin.key },
      cause: thrown,
    },
  );
}
