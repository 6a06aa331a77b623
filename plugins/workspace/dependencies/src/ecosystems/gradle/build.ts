import { posix } from "node:path";
import type { Tree } from "chant-host/plugin";
import { groupBy, isWithin, selfAndAncestors } from "chant-host/plugin-kit";
import type { PackageManifest } from "../../../contract.ts";
import { below, parentOf, resolveFrom } from "../../files/paths.ts";
import { codeOf } from "./script.ts";
import type { Named } from "./script.ts";

const INCLUDE = /\binclude\b\s*\(?((?:\s*(["'])[^"'\n]*\2\s*,?)+)/g;
const PROJECT_DIR =
  /[pP]roject\s*\(\s*["']([^"']+)["']\s*\)\s*\??\.projectDir\s*=[^"'\n]*["'](?:\$\{?(?:root|settings)Dir\}?\/)?([^"'$]+)["']/g;
const RENAME = /[pP]roject\s*\(\s*["']([^"']+)["']\s*\)\s*\??\.name\s*=\s*["']([^"'$]+)["']/g;
const INCLUDE_BUILD = /\bincludeBuild\s*\(?\s*["']([^"'$]+)["']/g;

export function isBuildScript(path: string): boolean {
  const name = /([^/]+)\.gradle(?:\.kts)?$/.exec(path)?.[1];
  return name === "build" || name === posix.basename(parentOf(path));
}

/** `:data:api-core` is `data.apiCore`. */
function accessorOf(path: string): string {
  return path
    .slice(1)
    .replaceAll(":", ".")
    .replaceAll(/[-_]+(\w)/g, (_found, letter: string) => letter.toUpperCase());
}

/** One build: its projects, by what the settings say and by where build scripts stand. Paths are from the tree's root. */
export class Build {
  readonly dir: string;
  readonly settings: PackageManifest;
  readonly title: string | undefined;
  readonly includedBuilds: readonly { readonly dir: string; readonly at: number }[];
  /** Their directories. */
  readonly projects: readonly string[];
  readonly #within = new Map<string, string[]>();
  /** By project path, such as `:a:b`, its directory. */
  readonly #dirs = new Map<string, string>();
  readonly #byAccessor: Map<string, string>;
  readonly #byName: Map<string, string[]>;

  constructor(settings: PackageManifest, scripts: readonly PackageManifest[], tree: Tree) {
    const code = codeOf(settings);
    this.dir = parentOf(settings.path);
    this.settings = settings;
    this.title = /rootProject\.name\s*=\s*["']([^"'$]+)/.exec(code)?.[1];
    this.includedBuilds = [...code.matchAll(INCLUDE_BUILD)].map(({ 1: path = "", index: at }) => ({
      dir: resolveFrom(settings.path, path),
      at,
    }));

    const absolute = (path = ""): string => (path.startsWith(":") ? path : `:${path}`);
    const scripted = scripts.filter(({ path }) => isBuildScript(path)).map(({ path }) => parentOf(path));
    for (const dir of scripted) this.#dirs.set(`:${below(this.dir, dir).replaceAll("/", ":")}`, dir);
    this.#dirs.delete(":.");
    this.#dirs.set(":", this.dir);
    for (const [path] of [...code.matchAll(INCLUDE)].flatMap(([, list = ""]) => [
      ...list.matchAll(/(?<=["'])[\w:.-]+(?=["'])/g),
    ])) {
      const dir = resolveFrom(settings.path, absolute(path).slice(1).replaceAll(":", "/"));
      if (tree.typeOf(dir) === "directory") this.#dirs.set(absolute(path), dir);
    }
    for (const [, path, dir = ""] of code.matchAll(PROJECT_DIR))
      this.#dirs.set(absolute(path), resolveFrom(settings.path, dir));
    for (const [, path, name] of code.matchAll(RENAME)) {
      const dir = this.#dirs.get(absolute(path));
      if (dir) this.#dirs.set(absolute(path).replace(/[^:]*$/, name ?? ""), dir);
    }
    this.projects = [...new Set(this.#dirs.values())];
    for (const project of this.projects) {
      for (const dir of selfAndAncestors(project)) {
        if (!this.#within.has(dir)) this.#within.set(dir, []);
        this.#within.get(dir)?.push(project);
      }
    }
    this.#byAccessor = new Map([...this.#dirs].map(([path, dir]) => [accessorOf(path), dir]));
    const rootAccessor = accessorOf(`:${this.title}`);
    if (this.title && !this.#byAccessor.has(rootAccessor)) this.#byAccessor.set(rootAccessor, this.dir);
    this.#byName = groupBy(this.projects, (dir) => accessorOf(`:${posix.basename(dir)}`));
  }

  /** The projects at or below a directory. */
  projectsWithin(dir: string): readonly string[] {
    return this.#within.get(dir) ?? [];
  }

  /** The directories that a mention may mean. Where the settings place projects by code, the last name decides. */
  find(project: Named, from: string): readonly string[] {
    if ("path" in project) {
      const { path } = project;
      const here =
        from === this.dir || !isWithin(from, this.dir)
          ? ""
          : `:${below(this.dir, from).replaceAll("/", ":")}`;
      const dir = this.#dirs.get(path.startsWith(":") ? path : `${here}:${path}`);
      return dir === undefined ? this.#named(accessorOf(`:${path.split(":").at(-1)}`)) : [dir];
    }
    // What follows the project's own words is a property of it.
    const words = project.accessor.split(".");
    const starts = words.map((_word, dropped) => words.slice(0, words.length - dropped));
    const dir = starts.map((start) => this.#byAccessor.get(start.join("."))).find(Boolean);
    return dir === undefined ? words.flatMap((word) => this.#named(word)) : [dir];
  }

  #named(name: string): readonly string[] {
    return this.#byName.get(name) ?? [];
  }
}
