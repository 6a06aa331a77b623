import { ChantError, isChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { SourceText } from "chant-host/plugin-kit";
import { parseSource } from "chant-host/plugin-kit/typescript";
import type { Library } from "../authoring/library.ts";
import type { Context } from "../evaluate/context.ts";
import { MAX_RESOLUTION_DEPTH } from "../evaluate/limits.ts";
import { Refusal, shipped } from "../evaluate/scope.ts";
import type { Scope } from "../evaluate/scope.ts";
import type { Files } from "../resolve/files.ts";
import type { Resolver } from "../resolve/resolver.ts";
import { outline } from "./declarations.ts";
import type { Request } from "./declarations.ts";
import { bindRequest, namesRequested } from "./imports.ts";
import { parseJsonModule } from "./json.ts";
import type { Imported, LoadedLibrary } from "./links.ts";
import { Module } from "./module.ts";
import { SETS_UP } from "./setup.ts";
import { evaluateTopLevel } from "./top-level.ts";
import { bringsOnlyTypes, namesUsedAsValues } from "./type-imports.ts";

const ASSERT = /^(node:)?assert(\/|$)/;

/** Folds modules in the order that Node would run them, each once. */
export class ModuleGraph {
  readonly modules = new Map<string, Module>();
  readonly context: Context;
  readonly #plugin: Plugin;
  readonly #files: Files;
  readonly #resolver: Resolver;
  #depth = 0;
  #dropsTypeImports = false;

  constructor(plugin: Plugin, files: Files, resolver: Resolver, context: Context) {
    this.#plugin = plugin;
    this.#files = files;
    this.#resolver = resolver;
    this.context = context;
  }

  /** Calls must not overlap. A file that can't be read or parsed gives a module with an `error`. */
  async load(files: readonly string[]): Promise<Module[]> {
    const modules: Module[] = [];
    for (const file of files) modules.push(this.modules.get(file) ?? (await this.#load(file, null)));
    if (this.#dropsTypeImports || !modules.some(({ refusal }) => refusal?.root.cause)) return modules;

    // Telling which imports are only types takes a walk of every file, so it waits until it may matter.
    this.#dropsTypeImports = true;
    this.modules.clear();
    return this.load(files);
  }

  async loadOne(file: string): Promise<Module> {
    return (await this.load([file]))[0] as Module;
  }

  async #load(file: string, importer: Module | null): Promise<Module> {
    let module: Module | undefined;
    try {
      module = new Module(await this.#read(file), importer);
      this.modules.set(file, module);
      this.#depth++;
      await this.#fold(module).finally(() => this.#depth--);
    } catch (error) {
      if (!isChantError(error) || error.code === "plugin-failed") throw error;
      module ??= new Module(new SourceText(file, ""), null);
      module.error = error;
      module.refusal = new Refusal(error.message, { source: module.source, offset: 0 });
      module.unseenExports = module.refusal;
      this.modules.set(file, module);
    }
    module.loaded = true;
    module.importer = null;
    return module;
  }

  async #read(file: string): Promise<SourceText> {
    const source = await this.#files.read(file);
    if (source && this.#files.isShipped(file)) shipped.add(source);
    if (source) return source;
    throw new ChantError("source-missing", `there is no file ${file}`, { remedy: "Check the path." });
  }

  async #fold(module: Module): Promise<void> {
    const { source } = module;
    const program = source.file.endsWith(".json")
      ? await parseJsonModule(this.#plugin, source)
      : parseSource(source).program;
    const top = outline(module, program);
    const used = this.#dropsTypeImports && /\.[cm]?tsx?$/.test(module.file) && namesUsedAsValues(program);
    const packageNames = new Set<string>();
    for (const request of top.requests) {
      if (used && bringsOnlyTypes(request, used)) continue;
      const imported = await this.#import(module, top.scope, request, packageNames);
      bindRequest(module, top.scope, request, imported);
    }
    evaluateTopLevel(module, top, packageNames, this.context);
  }

  /** Loads the files of the names that a request takes from a library, where those are written as source. */
  async #withSources(importer: Module, library: Library, request: Request): Promise<LoadedLibrary> {
    const modules = new Map<string, Module>();
    const names = namesRequested(request);
    for (const [name, path] of library.sourceFiles()) {
      if (names?.includes(name) === false) continue;
      const file = this.#files.ship(path);
      modules.set(name, this.modules.get(file) ?? (await this.#load(file, importer)));
    }
    return { library, modules };
  }

  async #import(
    module: Module,
    scope: Scope,
    request: Request,
    packageNames: Set<string>,
  ): Promise<Imported> {
    const literal = request.source as NonNullable<Request["source"]>;
    const refuse = (reason: string): string => {
      module.refuse(new Refusal(reason, scope.site(literal), { cause: "import" }));
      return reason;
    };
    const target = await this.#resolver.resolve(module.file, literal.value);
    if (target.kind === "library") return this.#withSources(module, target.library, request);
    if (target.kind === "missing") return refuse(target.reason);
    if (target.kind === "foreign") {
      if ((target.dir !== null || ASSERT.test(literal.value)) && request.type === "ImportDeclaration")
        for (const { local } of request.specifiers) packageNames.add(local.name);
      if (
        request.type === "ImportDeclaration" &&
        request.specifiers.length === 0 &&
        request.importKind !== "type"
      )
        module.setup ??= scope.refusal(literal, `the import of "${literal.value}" ${SETS_UP}`);
      return `a value of the package "${literal.value}" is only known by running it`;
    }
    if (this.#depth >= MAX_RESOLUTION_DEPTH && !this.modules.has(target.path))
      return refuse(`cross-file resolution depth exceeded ${MAX_RESOLUTION_DEPTH}`);

    const imported = this.modules.get(target.path) ?? (await this.#load(target.path, module));
    module.imports.push(imported);
    module.effect ??= imported.effect?.through(imported.file, scope.site(literal));
    module.setup ??= imported.setup?.through(imported.file, scope.site(literal));
    if (imported.error)
      module.refuse((imported.refusal as Refusal).through(imported.file, scope.site(literal)));
    return imported;
  }
}
