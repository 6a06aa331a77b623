import { realpathSync } from "node:fs";
import { posix } from "node:path";
import { ChantError, isJsonObject, pointerTo } from "chant-host/plugin";
import type { HostConfig, Tree } from "chant-host/plugin";
import { mergeAll } from "cosmiconfig/dist/merge.js";
import { findPackage } from "../pins/pins.ts";
import { verifyPinsOf } from "../pins/verify.ts";
import { requireLinkedAsAtBase } from "../plugins/linked-packages.ts";
import { pathFrom } from "../tree/paths.ts";
import type { Home } from "./home.ts";
import { readConfigFile, readHostConfig } from "./host-config.ts";
import { INVALID_CONFIG, settingsIn } from "./source.ts";
import type { ConfigSource } from "./source.ts";

const DATA_FILE = /\.(?:jsonc?|ya?ml)$/;
const PACKAGE_PATH = /^((?:@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*)(?:\/(.+))?$/;
const MAX_PRESETS = 100;

/** The repository or package that a config is in. No path of the config's leads out of it. */
interface Container {
  readonly tree: Tree;
  /** Null for the repository. */
  readonly packageName: string | null;
}

/** One file of a host config. */
interface Layer {
  readonly source: ConfigSource;
  readonly container: Container;
  /** From the container's top. */
  readonly dir: string;
}

class PresetReader {
  /** Each after those that it extends. */
  readonly layers: Layer[] = [];

  constructor(private readonly home: Home) {}

  async add(layer: Layer, including: readonly (string | null)[] = []): Promise<void> {
    const trail = [...including, layer.source.file];
    for (const [index, name] of (layer.source.value.extends ?? []).entries()) {
      const fail = (reason: string, remedy: string): never => {
        const location = layer.source.locate(`/extends/${index}`);
        throw new ChantError(INVALID_CONFIG, `the preset "${name}" ${reason}`, { location, remedy });
      };
      const preset = await this.#open(layer, name, fail);
      if (trail.includes(preset.source.file)) fail("extends itself", "Take it out of one of the lists.");
      if (this.layers.length + trail.length > MAX_PRESETS)
        fail(`is one of over ${MAX_PRESETS}`, "Use fewer.");
      await this.add(preset, trail);
    }
    this.layers.push(layer);
  }

  /** A path in a container, as users see it from the workspace root. */
  shown({ tree, packageName }: Container, path: string): string {
    if (packageName !== null) return posix.join("node_modules", packageName, path);
    return pathFrom(this.home.tree.root, tree.subtree(path).root);
  }

  findPackage({ tree, packageName }: Container, name: string): Tree | null {
    const { installed = this.home.tree } = this.home;
    return findPackage(packageName === null ? installed.root : realpathSync(tree.root), name);
  }

  async #open(from: Layer, name: string, fail: (reason: string, remedy: string) => never): Promise<Layer> {
    let { container } = from;
    let path = posix.join(from.dir, name);
    if (!name.startsWith(".")) {
      const [, packageName = "", inner = "."] =
        PACKAGE_PATH.exec(name) ?? fail("is no package or path", "Start a path with ./ or ../.");
      const tree =
        this.findPackage(container, packageName) ??
        fail("is not installed", `Run \`npm install --save-dev ${packageName}\`. A path starts with ./.`);
      await requireLinkedAsAtBase([tree], this.home);
      [container, path] = [{ tree, packageName }, posix.normalize(inner)];
    }
    if (path.startsWith("..")) fail("leads out of its repository or package", "Publish it as a package.");
    await verifyPinsOf(container.packageName ?? `./${this.shown(container, path)}`, this.home);

    const type = container.tree.typeOf(path) ?? fail("does not exist", "Check the path.");
    const dir = type === "directory" ? path : posix.dirname(path);
    if (type !== "directory" && !DATA_FILE.test(path))
      fail("is not JSON or YAML", "A host config is data, and is never run.");
    const [tree, shownIn] = [container.tree.subtree(dir), this.shown(container, dir)];
    const source = await (type === "directory"
      ? readHostConfig(tree, shownIn)
      : readConfigFile(tree, posix.basename(path), shownIn));
    if (source.file === null)
      fail("holds no host config", "Give it a chant.host.json, or name a file in it.");
    return { source, container, dir };
  }
}

/** What a layer's key for a plugin is called in the merged config, where paths start at the workspace root. */
function keyIn(reader: PresetReader, { container, dir }: Layer, key: string): string {
  if (!key.startsWith(".")) return key;
  const path = posix.join(dir, key, ".");
  if (container.packageName !== null) return posix.join(container.packageName, path);
  return reader.shown(container, dir) === "." ? key : `./${reader.shown(container, path)}`;
}

/** A package's preset brings its own path plugins, and finds the packages that it depends on. */
function filesOf(reader: PresetReader, { container, dir }: Layer, key: string): Tree | null {
  if (container.packageName === null) return null;
  if (!key.startsWith(".")) return reader.findPackage(container, key);
  const path = posix.join(dir, key);
  return path.startsWith("..") ? null : container.tree.subtree(path);
}

/** Merges a config over its presets. Objects merge by key, and anything else replaces what came before. */
export async function mergePresets(own: ConfigSource, home: Home): Promise<ConfigSource> {
  const reader = new PresetReader(home);
  const tree = home.place?.repositoryTree ?? home.tree;
  await reader.add({
    source: own,
    container: { tree, packageName: null },
    dir: pathFrom(tree.root, home.tree.root),
  });

  let value: HostConfig = {};
  const givenBy = new Map<string, { source: ConfigSource; pointer: string }>();
  const pluginFiles = new Map<string, Tree>();
  for (const layer of reader.layers) {
    const { source } = layer;
    const entries = Object.entries(source.value.plugins ?? {})
      .map(([written, entry]) => ({ written, entry, key: keyIn(reader, layer, written) }))
      // Switching on what is on already must not drop its options.
      .filter(({ key, entry }) => entry !== true || !isJsonObject(value.plugins?.[key]));
    const only = source.value.only?.map((key) => keyIn(reader, layer, key));
    const plugins = Object.fromEntries(entries.map(({ key, entry }) => [key, entry]));
    const renamed = structuredClone({ ...source.value, ...(only && { only }), plugins });
    value = mergeAll([value, renamed], { mergeArrays: false }) as HostConfig;

    for (const pointer of settingsIn(renamed)) givenBy.set(pointer, { source, pointer });
    for (const { key, written } of entries) {
      givenBy.set(pointerTo("plugins", key), { source, pointer: pointerTo("plugins", written) });
      const files = filesOf(reader, layer, written);
      if (files) pluginFiles.set(key, files);
    }
  }

  const locate: ConfigSource["locate"] = (pointer, part) => {
    const setting = [...givenBy.keys()].findLast((given) => `${pointer}/`.startsWith(`${given}/`)) ?? "";
    const giver = givenBy.get(setting) ?? { source: own, pointer: "" };
    return giver.source.locate(giver.pointer + pointer.slice(setting.length), part);
  };
  const origins = settingsIn(value).map(
    (pointer) => [pointer, givenBy.get(pointer)?.source.file ?? ""] as const,
  );
  return {
    file: own.file,
    value: { ...value, extends: own.value.extends },
    locate,
    origins: Object.fromEntries(origins),
    pluginFiles,
  };
}
