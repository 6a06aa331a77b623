import { dirname, isAbsolute } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import vm from "node:vm";
import type { Props } from "../../contract.ts";
import { Library } from "../authoring/library.ts";
import type { CompiledFile, Edge, Job, LibraryRequest } from "./protocol.ts";

function synthetic(exports: Props): vm.Module {
  const module = new vm.SyntheticModule(Object.keys(exports), () => {
    for (const [name, value] of Object.entries(exports)) module.setExport(name, value);
  });
  return module;
}

function metaOf(url: string): object {
  const filename = fileURLToPath(url);
  function resolve(specifier: string): string {
    if (/^\.{0,2}\//.test(specifier)) return new URL(specifier, url).href;
    throw new Error(`import.meta.resolve takes only a path here, so find "${specifier}" with createRequire`);
  }
  return { url, filename, dirname: dirname(filename), resolve };
}

/** Runs a job's files as real ES modules, with our libraries in place of chant's packages. */
export class Linker {
  readonly #job: Job;
  readonly #files: ReadonlyMap<string, CompiledFile>;
  readonly #libraries: ReadonlyMap<string, LibraryRequest>;
  readonly #modules = new Map<string, Promise<vm.Module>>();
  readonly #compiled = new WeakMap<vm.Module, CompiledFile>();
  #linking: Promise<unknown> = Promise.resolve();

  constructor(job: Job) {
    this.#job = job;
    this.#files = new Map(job.files);
    this.#libraries = new Map(job.libraries);
  }

  async run(file: string): Promise<Props> {
    const module = await this.#evaluated(await this.#moduleAt({ kind: "source", file }));
    return { ...module.namespace };
  }

  async #evaluated(module: vm.Module): Promise<vm.Module> {
    const link = async (): Promise<void> => {
      if (module.status === "unlinked")
        await module.link((specifier, from) => this.#imported(specifier, from));
    };
    // Two links that overlap may each find the other's half-linked modules.
    await (this.#linking = this.#linking.then(link, link));
    await module.evaluate();
    return module;
  }

  #imported(specifier: string, from: vm.Module): Promise<vm.Module> {
    const { imports } = this.#compiled.get(from) as CompiledFile;
    if (Object.hasOwn(imports, specifier)) return this.#moduleAt(imports[specifier] as Edge);
    throw new Error(`cannot import "${specifier}": import() takes a string literal that resolves`);
  }

  #moduleAt(edge: Edge): Promise<vm.Module> {
    const key = JSON.stringify(edge);
    const module = this.#modules.get(key) ?? this.#make(edge);
    this.#modules.set(key, module);
    return module;
  }

  async #make(edge: Edge): Promise<vm.Module> {
    if (edge.kind === "source") return this.#source(this.#files.get(edge.file) as CompiledFile);
    if (edge.kind === "foreign")
      return synthetic((await import(isAbsolute(edge.id) ? pathToFileURL(edge.id).href : edge.id)) as Props);
    if (edge.sourced) return this.#facade(edge.specifier, edge.sourced);
    const { sources, names } = this.#libraries.get(edge.specifier) as LibraryRequest;
    const library = (await Library.open(edge.specifier, sources, this.#job.inputs)) as Library;
    return synthetic(Object.fromEntries((names ?? library.names()).map((name) => [name, library.get(name)])));
  }

  /** A library together with some of its source files. */
  #facade(specifier: string, sourced: Readonly<Record<string, string>>): vm.Module {
    const imports: Record<string, Edge> = { library: { kind: "library", specifier } };
    const lines = Object.entries(sourced).map(([name, file]) => {
      imports[file] = { kind: "source", file };
      return `export { ${name} } from ${JSON.stringify(file)};`;
    });
    return this.#source({
      url: "file:///facade",
      code: ['export * from "library";', ...lines].join("\n"),
      imports,
    });
  }

  #source(compiled: CompiledFile): vm.Module {
    const { url, code } = compiled;
    const module: vm.Module = new vm.SourceTextModule(code, {
      identifier: url,
      initializeImportMeta: (meta) => Object.assign(meta, metaOf(url)),
      importModuleDynamically: async (specifier) => this.#evaluated(await this.#imported(specifier, module)),
    });
    this.#compiled.set(module, compiled);
    return module;
  }
}
