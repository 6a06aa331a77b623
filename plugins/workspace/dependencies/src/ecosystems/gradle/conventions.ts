import { posix } from "node:path";
import { oncePer } from "chant-host/plugin-kit";
import type { PackageManifest } from "../../../contract.ts";
import { parentOf } from "../../files/paths.ts";
import { attempt } from "../../formats/readings.ts";
import { tableOf, textOf } from "../../formats/tables.ts";
import { parseToml } from "../../formats/toml.ts";
import type { Build } from "./build.ts";
import { codeOf, listsProjects } from "./script.ts";

const SCRIPT = /\.gradle(?:\.kts)?$/;
const IS_PLUGIN = /\bPlugin\s*</;
/** What a Kotlin file declares at its top, and so what another may call. */
const DECLARED =
  /^(?:(?!private\b)\w+ +)*(?:class|object|interface|fun|va[lr]) +(?:<.*?> *)?(?:[\w.]+(?:<.*?>)?\??\.)?(\w+)/gm;
const REGISTRATION = /\{[^{}]*\bimplementationClass\b[^{}]*\}/g;
const REGISTERED_ID =
  /\bid\s*(?:=|\.set\()\s*(?:["']([\w.-]+)["']\s*(?!\s*\+)|\w+\.(plugins(?:\.\w+\b(?!\())+))/;
const NOT_APPLIED = /^[^\n;]*\bapply[\s(]+false\b/gm;
const APPLIED = /(?<!\b(?:fun|void|def) +)\bapply(?:\s*\(\s*(?:\w+\s*[:=])?| +(?:plugin|from)\s*:)\s*(.+)/g;
/** An id, a class, a catalog's accessor or a script's file name. */
const SPELT_OUT = /^(?:["'][\w.-]+["'](?!\s*\+)|[A-Z]|\w+\.plugins\.)|[/"'][\w.-]+\.gradle(?:\.kts)?["']/;
const ACCESSOR = /\balias\s*\(?\s*\w+\.(plugins(?:\.\w+)+)/g;
const CONFIGURES_OTHERS = new RegExp(
  [
    /^\s*(?:project|configure)\s*\(.*\)\s*\{/,
    /\b(?:project|findProject)\s*\([^()]*\)[?!]*\.(?:apply|plugin|dependencies|(?:after|before)Evaluate|run|with|let|also)/,
    /\b(?:rootProject|parent|gradle)[?!]*\s*\.(?:(?:sub|all)projects|childProjects|(?:before|after)Project|lifecycle)\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "m",
);

export interface BuildLogic {
  /** The build scripts of the projects. */
  readonly own: readonly PackageManifest[];
  /** Other scripts, and the sources of plugins. */
  readonly shared: readonly PackageManifest[];
  /** The scripts that give plugins their ids. */
  readonly registering: readonly PackageManifest[];
  readonly catalog: PackageManifest;
}

/** Each plugin of a version catalog: its id, and the accessor by which scripts name it. */
function pluginsIn(catalog: PackageManifest): string[][] {
  const parsed = attempt(() => parseToml(catalog));
  return Object.entries(parsed instanceof Error ? {} : tableOf(parsed.plugins)).map(([alias, written]) => [
    textOf(tableOf(written).id) ?? textOf(written)?.replace(/:.*/, "") ?? alias,
    `plugins.${alias.replaceAll(/[-_]/g, ".")}`,
  ]);
}

/** Which projects of a build apply a shared script or a plugin, however indirectly. Where that can't be told, all do. */
export class Conventions {
  readonly #build: Build;
  readonly #logic: BuildLogic;
  readonly #codeOf = oncePer((file: PackageManifest) => codeOf(file).replaceAll(NOT_APPLIED, ""));
  readonly #catalogued: readonly string[][];

  constructor(build: Build, logic: BuildLogic) {
    this.#build = build;
    this.#logic = logic;
    this.#catalogued = pluginsIn(logic.catalog);
  }

  /** Their directories. */
  usersOf(file: PackageManifest): readonly string[] {
    const { projects, settings } = this.#build;
    const users = new Set<string>();
    const carriers = new Set([file]);
    for (const carrier of carriers) {
      const names = this.#namesOf(carrier);
      if (names === null) return projects;
      const applies = (other: PackageManifest): boolean =>
        names.some((name) => this.#codeOf(other).includes(name)) || this.#mayApplyAny(other);
      const isForAll = !this.#logic.own.includes(settings) && applies(settings);
      if (isForAll || (carrier !== file && this.reachesFurther(carrier))) return projects;
      for (const other of this.#logic.shared.filter(applies)) carriers.add(other);
      for (const script of this.#logic.own.filter(applies))
        for (const dir of this.configuredBy(script)) users.add(dir);
    }
    return users.size === 0 ? projects : [...users];
  }

  /** Whether it may configure other projects than the one that applies it. */
  reachesFurther(file: PackageManifest): boolean {
    const code = this.#codeOf(file);
    return listsProjects(code) || CONFIGURES_OTHERS.test(code);
  }

  /** The projects that a project's own script may configure. */
  configuredBy(script: PackageManifest): readonly string[] {
    const dir = parentOf(script.path);
    const code = this.#codeOf(script);
    if (CONFIGURES_OTHERS.test(code)) return this.#build.projects;
    return listsProjects(code) ? this.#build.projectsWithin(dir) : [dir];
  }

  /** It computes what to apply, or takes that from a catalog that is not read. */
  readonly #mayApplyAny = oncePer((file: PackageManifest): boolean => {
    const code = this.#codeOf(file);
    return (
      [...code.matchAll(APPLIED)].some(([, argument = ""]) => !SPELT_OUT.test(argument)) ||
      [...code.matchAll(ACCESSOR)].some(([, accessor = ""]) => !this.#isCatalogued(accessor))
    );
  });

  #isCatalogued(accessor: string): boolean {
    return this.#catalogued.some((names) => names.includes(accessor));
  }

  /** The words by which another file may apply or call this one. Null for a plugin whose id is not known. */
  #namesOf(file: PackageManifest): string[] | null {
    const name = posix.basename(file.path);
    if (SCRIPT.test(name)) return this.#withAliases([name.replace(SCRIPT, "")]);
    const code = this.#codeOf(file);
    const declared = [posix.parse(name).name, ...[...code.matchAll(DECLARED)].map(([, word = ""]) => word)];
    const blocks = this.#logic.registering.flatMap(
      (script) => this.#codeOf(script).match(REGISTRATION) ?? [],
    );
    const ids = blocks
      .filter((block) => block.match(/\w+/g)?.some((word) => declared.includes(word)))
      .map((block) => REGISTERED_ID.exec(block)?.slice(1).find(Boolean));
    const known = ids.filter((id) => id !== undefined);
    if (known.length < ids.length || (ids.length === 0 && IS_PLUGIN.test(code))) return null;
    const names = this.#withAliases(known);
    const isResolved = known.every((id) => !id.startsWith("plugins.") || this.#isCatalogued(id));
    return isResolved ? [...declared, ...names] : null;
  }

  /** A precompiled script's id may start with its package. */
  #withAliases(ids: readonly string[]): string[] {
    const isMeant = (name: string): boolean => ids.some((id) => name === id || name.endsWith(`.${id}`));
    return [...ids, ...this.#catalogued.filter((names) => names.some(isMeant)).flat()];
  }
}
