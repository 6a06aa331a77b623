import { posix } from "node:path";
import type { ChantError } from "chant-host/plugin";
import { leadsOutside, pathGlob } from "chant-host/plugin-kit";
import type { Need, PackageManifest } from "../../../contract.ts";
import { pathsMentionedIn } from "../../files/mentions.ts";
import { parentOf, resolveFrom, stemOf } from "../../files/paths.ts";
import { unreadable } from "../../formats/readings.ts";
import type { XmlElement } from "../../formats/xml.ts";
import type { BuildFiles } from "./files.ts";
import { ELSEWHERE, Properties, UNKNOWN } from "./properties.ts";

const NOT_FILES = /Reference$|^(?:PackageVersion|Using|InternalsVisibleTo|SourceRoot|Folder)$/;
const BUILT_FILES = /^(?:Compile|EmbeddedResource|Content|AdditionalFiles|Protobuf)$/;
const NOT_PATHS = /^(?:Condition|Exclude|Remove|Update|Link|LinkBase)$/;
const OF_ANOTHER_ITEM = /[@%]\([^)]*\)/g;
const FILE_NAME = /\.[a-z]\w*$/i;
const BETWEEN_WORDS = /[\s;,"'=]+/;

interface Stated {
  readonly source: PackageManifest;
  readonly at: number;
}

function outerOf({ parent }: XmlElement): XmlElement | null {
  return parent && "attributes" in parent ? parent : null;
}

function isConditional(element: XmlElement | null): boolean {
  if (!element) return false;
  const mayBeSkipped = "Condition" in element.attributes || ["Otherwise", "Target"].includes(element.name);
  return mayBeSkipped || isConditional(outerOf(element));
}

/**
 * What a path in a file may mean, as a glob from the root, or null if it tells nothing. An unknown part at its start
 * may be any directory, and a later one, such as a platform's name, anything below the directory before it.
 */
function globOf(file: string, written: string): string | null {
  const path = written.replaceAll(ELSEWHERE, UNKNOWN);
  if (!path.includes(UNKNOWN)) return resolveFrom(file, path);
  const start = path.slice(0, path.indexOf(UNKNOWN));
  const rest = path.slice(path.lastIndexOf(UNKNOWN) + 1);
  const ending = rest.replace(/^.*\.\.\//, "/");
  const isAnywhere = start === "" || ending !== rest;
  if (isAnywhere && !/\w/.test(ending)) return null;
  const dir = isAnywhere ? "." : resolveFrom(file, start.replace(/[^/]*$/, "."));
  return posix.join(dir, "**", /^[/*]/.test(ending) ? ending : `*${ending}`, ".");
}

/** Goes through a project as MSBuild does: properties and imports in order, and then the rest. Every condition may be met. */
export class Evaluation {
  readonly needsNames: Need[] = [];
  readonly needsPaths: Need[] = [];
  readonly inputs: Need[] = [];
  readonly mentions: Need[] = [];
  readonly doubts: ChantError[] = [];
  readonly #project: string;
  readonly #files: BuildFiles;
  readonly #properties: Properties;
  readonly #entered = new Set<string>();
  readonly #later: { element: XmlElement; source: PackageManifest }[] = [];

  private constructor(project: string, files: BuildFiles) {
    this.#project = project;
    this.#files = files;
    this.#properties = new Properties(project, (dir, name) => files.nearest(dir, name));
  }

  static async of(project: string, files: BuildFiles): Promise<Evaluation> {
    const evaluation = new Evaluation(project, files);
    const nearest = (name: string): string | undefined => files.nearest(parentOf(project), name);
    for (const path of [nearest("Directory.Build.props"), project, nearest("Directory.Build.targets")])
      if (path !== undefined) await evaluation.#enter(path, { at: 0 }, false);
    for (const { element, source } of evaluation.#later) evaluation.#take(element, source);
    return evaluation;
  }

  async #enter(path: string, stated: Omit<Need, "target">, mayBeSkipped: boolean): Promise<void> {
    if (this.#entered.has(path)) return;
    this.#entered.add(path);
    this.inputs.push({ ...stated, target: `/${path}` });
    const file = await this.#files.open(path);
    if (!file) return;
    const { source, elements } = file;
    this.mentions.push(...pathsMentionedIn(source));
    for (const element of elements) {
      const isUnsure = mayBeSkipped || isConditional(element);
      if (element.name === "Import") await this.#import(element, source, isUnsure);
      else if (outerOf(element)?.name === "PropertyGroup") this.#define(element, source, isUnsure);
      else this.#later.push({ element, source });
    }
  }

  #define({ name, text, start: at }: XmlElement, source: PackageManifest, isUnsure: boolean): void {
    this.#properties.set(name, this.#properties.fill(text.trim(), source.path), isUnsure);
    this.#readFilesIn(text, { source, at });
  }

  async #import(
    { attributes, start: at }: XmlElement,
    source: PackageManifest,
    isUnsure: boolean,
  ): Promise<void> {
    const paths = attributes.Sdk ? [] : this.#pathsIn(attributes.Project ?? "", source);
    for (const path of paths) {
      const glob = path.endsWith(UNKNOWN) ? null : globOf(source.path, path);
      const isPlain = glob !== null && stemOf(glob) === glob;
      if (!isPlain) this.inputs.push({ target: `/${glob ?? "**/*.{props,targets}"}`, source, at });
      if (glob === null) continue;
      for (const file of isPlain ? [glob] : this.#files.matching(glob))
        await this.#enter(file, { source, at }, isUnsure || !isPlain || paths.length > 1);
    }
  }

  #take(element: XmlElement, source: PackageManifest): void {
    const { name, attributes, children, start: at } = element;
    const stated = { source, at };
    const isItem = outerOf(element)?.name === "ItemGroup";
    const included = (isItem && attributes.Include) || "";
    if (name === "ProjectReference") this.#refer(included, stated);
    else if (!NOT_FILES.test(name)) this.#include(name, included, stated);
    for (const [key, value] of Object.entries(attributes))
      if (!NOT_PATHS.test(key) && name !== "ProjectReference") this.#readFilesIn(value, stated);
    if (children.length === 1 && !NOT_PATHS.test(name)) this.#readFilesIn(element.text, stated);
  }

  #include(type: string, written: string, stated: Stated): void {
    // What comes from another item is read where that one is included.
    for (const path of this.#pathsIn(written, stated.source).filter((item) => !/[@%]\(/.test(item))) {
      const glob = globOf(this.#project, path);
      if (glob !== null) this.inputs.push({ ...stated, target: `/${glob}` });
      else if (BUILT_FILES.test(type)) this.#doubt(`the path ${written}`, stated);
    }
  }

  /** One whose directory is not known is found by the name of its file. */
  #refer(written: string, stated: Stated): void {
    const { projects } = this.#files;
    for (const path of this.#itemsIn(written.replaceAll(OF_ANOTHER_ITEM, UNKNOWN), stated.source)) {
      const glob = globOf(this.#project, path);
      if (glob === null || (glob.startsWith("**/*.") && path.includes(UNKNOWN))) {
        this.#doubt(`the reference ${written}`, stated);
      } else if (path.includes(UNKNOWN) && !posix.basename(glob).includes("*")) {
        this.needsNames.push({ ...stated, target: posix.basename(glob).toLowerCase() });
      } else {
        // Projects are often written on a file system that ignores case.
        const isMeant = pathGlob(glob.toLowerCase());
        const found = projects.includes(glob)
          ? [glob]
          : projects.filter((file) => isMeant(file.toLowerCase()));
        for (const file of found.length === 0 && stemOf(glob) === glob ? [glob] : found)
          this.needsPaths.push({ ...stated, target: `/${parentOf(file)}` });
      }
    }
  }

  /** Any setting or command may name a file by way of a property. A directory is only where other paths start. */
  #readFilesIn(written: string, stated: Stated): void {
    if (!written.includes("$(")) return;
    for (const word of this.#itemsIn(written, stated.source).flatMap((item) => item.split(BETWEEN_WORDS))) {
      const glob = FILE_NAME.test(word) && !word.startsWith(ELSEWHERE) ? globOf(this.#project, word) : null;
      if (glob === null || glob.startsWith("**/*.") || leadsOutside(glob)) continue;
      if (this.#files.tree.typeOf(glob) !== "directory") this.inputs.push({ ...stated, target: `/${glob}` });
    }
  }

  #itemsIn(written: string, { path }: PackageManifest): string[] {
    const items = this.#properties.fill(written, path).flatMap((filled) => filled.split(";"));
    return items.map((item) => item.trim()).filter(Boolean);
  }

  #pathsIn(written: string, source: PackageManifest): string[] {
    return this.#itemsIn(written, source).filter((item) => !item.startsWith(ELSEWHERE));
  }

  #doubt(what: string, { source, at }: Stated): void {
    this.doubts.push(unreadable(source, `${what} is known only by running MSBuild`, at));
  }
}
