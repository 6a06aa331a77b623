import { checksHook } from "chant-host/plugin";
import type {
  Awaitable,
  ChantError,
  Circumstances,
  Condition,
  Contribution,
  ContributionManifest,
  ExtensionPoint,
  Hook,
  TapAnswer,
  TapInfo,
  TapOutcome,
} from "chant-host/plugin";
import AsyncSeriesHook from "tapable/lib/AsyncSeriesHook.js";
import type { KnownPlugin } from "../plugins/known-plugin.ts";
import { holds } from "./conditions.ts";
import { keys } from "./registrations.ts";
import type { Runtime } from "./runtime.ts";

interface DeclaredTap {
  readonly plugin: KnownPlugin;
  readonly info: TapInfo;
  readonly when: Condition | undefined;
}

type DeclaredContribution = ContributionManifest & { readonly plugin: KnownPlugin };

type Visit = (tap: DeclaredTap) => Promise<void>;

function declaredTaps(plugin: KnownPlugin, hook: string): DeclaredTap[] {
  const { id, checks = [], taps = [] } = plugin.manifest;
  const declared =
    hook === checksHook.id
      ? checks.filter(({ internal }) => !internal).map(({ id: name, when }) => ({ name, when }))
      : taps.filter((tap) => tap.hook === hook).map(({ when }) => ({ name: null, when }));
  return declared.map(({ name, when }) => ({ plugin, when, info: Object.freeze({ plugin: id, name }) }));
}

function declaredContributions(plugin: KnownPlugin, point: string): DeclaredContribution[] {
  const declared = plugin.manifest.contributes?.filter((contribution) => contribution.point === point);
  return declared?.map((contribution) => ({ ...contribution, plugin })) ?? [];
}

/** The hooks and extension points. Manifests say who taps what, so a hook is complete before any code is imported. */
export class Hooks {
  readonly #runtime: Runtime;
  readonly #sealed = new Map<string, AsyncSeriesHook<[Visit]>>();
  readonly #contributed = new Map<string, DeclaredContribution[]>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async call<Payload, Answer>(
    hook: Hook<Payload, Answer>,
    payload: Payload,
    circumstances: Circumstances = {},
  ): Promise<TapAnswer<Answer>[]> {
    const answers: TapAnswer<Answer>[] = [];
    await this.#seal(hook.id).promise(async (tap) => {
      if (holds(tap.when, circumstances, this.#runtime.setting.cwd))
        answers.push(await this.#run(hook, tap, payload));
    });
    return answers;
  }

  async callEach<Payload, Answer>(
    hook: Hook<Payload, Answer>,
    payloadFor: (tap: TapInfo) => Payload | undefined,
    circumstances: Circumstances = {},
  ): Promise<TapOutcome<Answer>[]> {
    const { cwd, observer } = this.#runtime.setting;
    const outcomes: Promise<TapOutcome<Answer>>[] = [];
    let previous: KnownPlugin | undefined;
    await this.#seal(hook.id).promise(async (tap) => {
      const payload = payloadFor(tap.info);
      if (payload === undefined || !holds(tap.when, circumstances, cwd)) return;
      // One outside plugin's taps start together and so share a watchdog, unless each is being timed.
      const sharesStart = tap.plugin === previous && previous.source !== "built-in" && !observer.onCall;
      if (!sharesStart) await Promise.all(outcomes);
      previous = tap.plugin;
      outcomes.push(this.#run(hook, tap, payload).catch((error: ChantError) => ({ ...tap.info, error })));
    });
    return Promise.all(outcomes);
  }

  contributions<Value>(
    point: ExtensionPoint<Value>,
    circumstances: Circumstances = {},
  ): Contribution<Value>[] {
    const { plugins, activation, attribution, setting } = this.#runtime;
    const declared =
      this.#contributed.get(point.id) ??
      plugins.enabled.flatMap((plugin) => declaredContributions(plugin, point.id));
    this.#contributed.set(point.id, declared);
    return declared.map(({ plugin, name, data = {}, dataOnly, when }) => ({
      plugin: plugin.manifest.id,
      name,
      data,
      get applies(): boolean {
        return !dataOnly && holds(when, circumstances, setting.cwd);
      },
      async load(): Promise<Value> {
        const value = await activation.registration<Value>(plugin, keys.contribution(point.id, name));
        return attribution.blamed(plugin, { during: point.id, subject: name }, value);
      },
    }));
  }

  #seal(id: string): AsyncSeriesHook<[Visit]> {
    let hook = this.#sealed.get(id);
    if (!hook) {
      hook = new AsyncSeriesHook<[Visit]>(["visit"], id);
      for (const tap of this.#runtime.plugins.enabled.flatMap((plugin) => declaredTaps(plugin, id))) {
        hook.tapPromise(tap.info.plugin, (visit) => visit(tap));
      }
      this.#sealed.set(id, hook);
    }
    return hook;
  }

  async #run<Payload, Answer>(
    hook: Hook<Payload, Answer>,
    { plugin, info }: DeclaredTap,
    payload: Payload,
  ): Promise<TapAnswer<Answer>> {
    const { activation, attribution } = this.#runtime;
    const tap = await activation.registration<(payload: Payload) => Awaitable<Answer>>(
      plugin,
      keys.tap(hook.id, info.name),
    );
    return {
      ...info,
      answer: await attribution.call(plugin, { during: hook.id, subject: info.name }, () => tap(payload)),
    };
  }
}
