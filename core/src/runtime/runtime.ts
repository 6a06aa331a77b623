import type { AwilixContainer } from "awilix/browser";
import { gitService, pluginDisabled } from "chant-host/plugin";
import type { ChantError, Git, Rules, WorkspacePlace } from "chant-host/plugin";
import { NO_CONFIG, readHostConfig } from "../config/host-config.ts";
import type { ConfigSource } from "../config/host-config.ts";
import { indexFieldOwners } from "../declaration/fields.ts";
import type { FieldOwners } from "../declaration/fields.ts";
import type { KnownPlugin } from "../plugins/known-plugin.ts";
import type { PluginHome } from "../plugins/outside.ts";
import { resolvePlugins } from "../plugins/plugin-set.ts";
import type { PluginSet } from "../plugins/plugin-set.ts";
import { Activation } from "./activation.ts";
import { Attribution } from "./attribution.ts";
import { Bus } from "./bus.ts";
import { createRootContainer } from "./container.ts";
import { homeOf } from "./home.ts";
import { Hooks } from "./hooks.ts";
import type { Setting } from "./setting.ts";

/** One host config's plugins, wired together. A governed command gets a second runtime, configured by base. */
export class Runtime {
  readonly setting: Setting;
  readonly home: PluginHome;
  readonly config: ConfigSource;
  readonly plugins: PluginSet;
  readonly fieldOwners: FieldOwners;
  readonly container: AwilixContainer;
  readonly activation = new Activation(this);
  readonly attribution = new Attribution(this);
  readonly hooks = new Hooks(this);
  readonly bus = new Bus(this);
  /** Set once, when base's declaration has been read. */
  rules: Rules | null = null;
  readonly #enabled: ReadonlyMap<string, KnownPlugin>;

  /** Reads the host config and the manifests. No plugin's code is imported. */
  static async boot(
    setting: Setting,
    home = homeOf(setting.startDir),
    given?: ConfigSource,
  ): Promise<Runtime> {
    const config = given ?? (await readHostConfig(home.tree));
    return new Runtime(setting, home, config, await resolvePlugins(config, home));
  }

  /** Every built-in and nothing else, whatever the host config says. */
  static stock(setting: Setting): Promise<Runtime> {
    return Runtime.boot(setting, homeOf(setting.startDir), NO_CONFIG);
  }

  private constructor(setting: Setting, home: PluginHome, config: ConfigSource, plugins: PluginSet) {
    this.setting = setting;
    this.home = home;
    this.config = config;
    this.plugins = plugins;
    this.#enabled = new Map(plugins.enabled.map((plugin) => [plugin.manifest.id, plugin]));
    this.fieldOwners = indexFieldOwners(plugins.known);
    this.container = createRootContainer(this);
  }

  isEnabled(id: string): boolean {
    return this.#enabled.has(id);
  }

  require(id: string): KnownPlugin {
    const plugin = this.#enabled.get(id);
    if (plugin) return plugin;
    const listing = this.plugins.listings.find(({ manifest }) => manifest?.id === id);
    const atBase = this.home.tree.commit !== null;
    const message = `plugin "${id}" is disabled${atBase ? " at base" : ""}`;
    throw listing?.fault ?? pluginDisabled(listing?.key ?? id, message, { atBase });
  }

  /** The first reason why some plugin that should run can't. */
  get fault(): ChantError | null {
    return this.plugins.listings.find(({ fault }) => fault)?.fault ?? null;
  }

  git(): Promise<Git> {
    return this.container.resolve(gitService.id);
  }

  /** Once base's rules are read, a branch is only data, and its pins choose nothing. Nor do a nested workspace's. */
  obeysReaderPinOf(place: WorkspacePlace): boolean {
    return this.setting.obeysReaderPin && this.rules === null && place.tree.root === this.home.tree.root;
  }
}
