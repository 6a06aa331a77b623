import { posix } from "node:path";
import { isChantError } from "chant-host/plugin";
import type { Tree } from "chant-host/plugin";
import { groupBy, isWithin, joinPath } from "chant-host/plugin-kit";
import type { Need } from "../../../contract.ts";
import { parentOf, resolveFrom } from "../../files/paths.ts";
import { textsOf } from "../../formats/tables.ts";
import type { Config } from "./configs.ts";

/** Components and pages hold imports too, and no one parser reads them all. Only the specifiers are wanted. */
const IMPORT =
  /\b(?:from|import|require(?:\.resolve)?|\w*[mM]ock|(?:require|import)Actual)\s*\(?\s*(?:\/\*.*?\*\/\s*)*["'`]([^"'`\n]+)["'`]/g;
const IN_COMMENT = /^\s*(?:\/\/|\*)/;
const TEST_FILE = /(?:^|\/)__tests__\/|\.(?:test|test-d|spec|stories|cy|bench)\.\w+$/;
const TOOL_FILE = /(?:^|\/)(?:__\w+__|tests?|e2e)\/|\.config\.\w+$/;

export const SOURCE_FILE: RegExp = /\.(?:[cm]?[jt]sx?|vue|svelte|astro|mdx)$/;

interface Pattern {
  readonly prefix: string;
  /** Undefined for a key with no `*`. */
  readonly suffix?: string;
  readonly targets: readonly string[];
}

/** Where `paths` and `baseUrl` send a specifier. Paths are from the tree's root. */
export class Aliases {
  readonly #byPrefix: ReadonlyMap<string, readonly Pattern[]>;
  readonly #places: readonly string[];
  readonly #baseUrl: string | undefined;

  constructor({ baseUrl, paths }: Config) {
    const patterns = Object.entries(paths?.table ?? {}).map(([pattern, targets]): Pattern => {
      const [prefix = "", suffix] = pattern.split("*");
      return {
        prefix,
        suffix,
        targets: textsOf(targets).map((path) => posix.join(baseUrl ?? parentOf(paths?.file ?? "."), path)),
      };
    });
    this.#baseUrl = baseUrl;
    this.#byPrefix = groupBy(patterns, ({ prefix }) => prefix);
    this.#places = [...patterns.flatMap(({ targets }) => targets), ...textsOf(baseUrl)];
  }

  /** Whether any of them leads out of a directory, or to where `isShared` says that other packages are. */
  leave(dir: string, isShared: boolean): boolean {
    return this.#places.some((place) => isShared || !isWithin(place, dir));
  }

  targetsOf(specifier: string, tree: Tree): string[] {
    const best = this.#patternFor(specifier);
    if (best) {
      const star = specifier.slice(best.prefix.length, specifier.length - (best.suffix?.length ?? 0));
      return best.targets
        .map((target) => target.replace("*", () => star))
        .filter((path) => mayExist(tree, path, best.prefix));
    }
    const path = this.#baseUrl === undefined ? null : posix.join(this.#baseUrl, specifier);
    return path !== null &&
      tree.typeOf(joinPath(this.#baseUrl ?? ".", specifier.split("/")[0] ?? "")) !== null
      ? [path]
      : [];
  }

  /** An exact key wins, and then the longest prefix. */
  #patternFor(specifier: string): Pattern | undefined {
    let best = this.#byPrefix.get(specifier)?.find(({ suffix }) => suffix === undefined);
    for (let length = specifier.length; !best && length >= 0; length -= 1) {
      const patterns = this.#byPrefix.get(specifier.slice(0, length));
      best = patterns?.find(({ suffix }) => suffix !== undefined && specifier.endsWith(suffix));
    }
    return best;
  }
}

/** Gives a config's aliases. Every package may inherit one large table, which is then read once. */
export function aliasReader(): (config: Config) => Aliases {
  const known = new Map<string, Aliases>();
  return (config) => {
    const key = JSON.stringify([config.paths?.file, config.baseUrl]);
    const aliases = known.get(key) ?? new Aliases(config);
    known.set(key, aliases);
    return aliases;
  };
}

/** The key `*` catches the names of installed packages too, which lead nowhere. */
function mayExist(tree: Tree, path: string, prefix: string): boolean {
  const name = posix.basename(path);
  return (
    prefix !== "" ||
    tree.list(parentOf(path)).some((entry) => entry.name === name || entry.name.startsWith(`${name}.`))
  );
}

/** Most imports stand before any string that could hold them, and their files need no parser. */
function mayBeQuoted(text: string, at: number): boolean {
  return text.lastIndexOf("`", at) >= 0 || /["']/.test(text.slice(text.lastIndexOf("\n", at) + 1, at));
}

/** The imports of one source that go by an alias, or upwards. */
export async function importsIn(tree: Tree, path: string, aliases: readonly Aliases[]): Promise<Need[]> {
  const text = await tree.readBytes(path).then(String, (error: unknown) => {
    if (isChantError(error, "file-unreadable")) return "";
    throw error;
  });
  const source = { path, text };
  const testOnly = TEST_FILE.test(path);
  const development = testOnly || TOOL_FILE.test(path);
  const found = [...text.matchAll(IMPORT)].flatMap(({ 1: specifier = "", index }) => {
    if (specifier.startsWith("./") || IN_COMMENT.test(text.slice(text.lastIndexOf("\n", index) + 1, index)))
      return [];
    const targets = specifier.startsWith("..")
      ? [resolveFrom(path, specifier)]
      : aliases.flatMap((known) => known.targetsOf(specifier, tree));
    return [...new Set(targets)].map((target) => ({
      target: `/${target}`,
      source,
      at: index,
      development,
      testOnly,
    }));
  });
  if (!found.some(({ at }) => mayBeQuoted(text, at))) return found;
  const isQuoted = (await import("./quoted.ts")).quotedIn(source);
  return found.filter(({ at }) => !isQuoted(at));
}
