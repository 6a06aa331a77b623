import type { ChantError, Location } from "chant-host/plugin";
import type { SourceText } from "chant-host/plugin-kit";
import type { Binding, Birth, Link, Owner, Refusal, Site } from "../evaluate/scope.ts";

export interface Export {
  readonly site: Site;
  readonly binding: Binding | Link;
  readonly viaStar?: boolean;
}

/** One source file in a fold. It keeps values, and no syntax but that of its functions. */
export class Module implements Owner {
  readonly source: SourceText;
  readonly exports = new Map<string, Export>();
  readonly imports: Module[] = [];
  readonly captures = new Set<Module>();
  /** The module that is waiting for this one to load, until it has. */
  importer: Module | null;
  loaded = false;
  /** Why the file has to run. Importers may still use the exports that folded. */
  refusal: Refusal | undefined;
  /** Whether it would fold but for its effect. */
  doExportsFold = false;
  /** A statement that may change values or stop the build, so that nothing which imports the file folds. */
  effect: Refusal | undefined;
  /** An effect of its own that may change a value, which may be one that it imports. */
  mutation: Refusal | undefined;
  /** A statement or import that changes no value, and so has to run only where other code does. */
  setup: Refusal | undefined;
  readonly births: Birth[] = [];
  /** Why it may have more exports than are known, as behind an `export *` that can't be followed. */
  unseenExports: Refusal | undefined;
  /** A syntax error, or why it can't be read. */
  error: ChantError | undefined;

  constructor(source: SourceText, importer: Module | null) {
    this.source = source;
    this.importer = importer;
  }

  get file(): string {
    return this.source.file;
  }

  /** Itself, and all that it imports, however indirectly. */
  closure(): Set<Module> {
    const reached = new Set<Module>([this]);
    for (const { imports } of reached) for (const imported of imports) reached.add(imported);
    return reached;
  }

  /** A file that ran may have exports that fold didn't see. They are placed at its start. */
  locateExport(name: string): Location {
    return this.source.locate(this.exports.get(name)?.site.offset ?? 0);
  }

  /** Keeps the refusal that comes first in the file. */
  refuse(refusal: Refusal): void {
    if (!this.refusal || refusal.site.offset < this.refusal.site.offset) this.refusal = refusal;
  }
}

export function bindingOf({ binding }: Export, site: Site): Binding {
  return typeof binding === "function" ? binding(site) : binding;
}

export function refused(refusal: Refusal): Binding {
  return { ready: true, value: undefined, refusal };
}
