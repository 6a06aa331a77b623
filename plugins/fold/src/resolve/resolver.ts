import { isBuiltin } from "node:module";
import { posix } from "node:path";
import type { Plugin } from "chant-host/plugin";
import type { Library } from "../authoring/library.ts";
import type { Files } from "./files.ts";
import type { Libraries } from "./libraries.ts";
import { Packages } from "./packages.ts";
import { PathMappings } from "./tsconfig.ts";

export type Target =
  | { readonly kind: "source"; readonly path: string }
  | { readonly kind: "library"; readonly library: Library }
  /** Code that only Node loads: one of its own modules, or a package's file by its absolute path. */
  | { readonly kind: "foreign"; readonly id: string; readonly dir: string | null }
  | { readonly kind: "missing"; readonly reason: string };

/** Whether sources may import a file. */
export type Boundary = (path: string) => Promise<boolean>;

const SUFFIXES = [".ts", ".tsx", ".js", ".mjs", "/index.ts", "/index.js"];
const COMPILED = /\.([cm]?)js$/;
const EXTENSION = /\.([cm]?[jt]s|[jt]sx|json)$/;

function candidatesFor(path: string): string[] {
  const exact = EXTENSION.test(path) ? [path.replace(COMPILED, ".$1ts"), path] : [];
  return [...exact, ...SUFFIXES.map((suffix) => path + suffix)];
}

/** Resolves specifiers as tsc does with bundler resolution. Fold and the run path share it. */
export class Resolver {
  readonly #files: Files;
  readonly #libraries: Libraries;
  readonly #boundary: Boundary;
  readonly #packages: Packages;
  readonly #mappings: PathMappings;
  /** The directories of the packages that were imported. */
  readonly packageDirs = new Set<string>();

  constructor(plugin: Plugin, files: Files, libraries: Libraries, boundary: Boundary) {
    this.#files = files;
    this.#libraries = libraries;
    this.#boundary = boundary;
    this.#packages = new Packages(files);
    this.#mappings = new PathMappings(plugin, files, this.#packages);
  }

  async resolve(importer: string, specifier: string): Promise<Target> {
    const dir = posix.dirname(importer);
    if (/^[./]/.test(specifier)) return this.#file([this.#files.normalise(dir, specifier)], specifier);
    if (this.#libraries.claims(specifier)) {
      const library = await this.#libraries.open(specifier);
      if (library) return { kind: "library", library };
      return { kind: "missing", reason: `no enabled plugin provides "${specifier}"` };
    }
    const mapped = await this.#file(await this.#mappings.candidates(dir, specifier), specifier);
    if (mapped.kind !== "missing") return mapped;
    if (isBuiltin(specifier)) return { kind: "foreign", id: specifier, dir: null };

    const found = await this.#packages.find(dir, specifier);
    if (!found) return mapped;
    this.packageDirs.add(found.dir);
    return found.isSource ? { kind: "source", path: found.path } : this.#foreign(found.path, found.dir);
  }

  async #file(paths: readonly string[], specifier: string): Promise<Target> {
    const candidates = paths.flatMap(candidatesFor).map((path) => path.replace(/^\.\//, ""));
    const path = candidates.find((candidate) => this.#files.isFile(candidate));
    if (path === undefined) return { kind: "missing", reason: `cannot resolve "${specifier}"` };
    if (path.startsWith("../") && !this.#isInPackage(path) && !(await this.#boundary(path)))
      return { kind: "missing", reason: `"${specifier}" is outside the project and its repository` };
    return path.endsWith(".cjs") ? this.#foreign(path, null) : { kind: "source", path };
  }

  #isInPackage(path: string): boolean {
    return [...this.packageDirs].some((dir) => path.startsWith(`${dir}/`));
  }

  #foreign(path: string, dir: string | null): Target {
    return { kind: "foreign", id: this.#files.absolute(path), dir };
  }
}
