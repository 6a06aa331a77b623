import { groupBy } from "chant-host/plugin-kit";
import { Refusal, shipped } from "../evaluate/scope.ts";
import type { Module } from "./module.ts";

/**
 * Keeps an object from existing twice, once folded and once in the child. Whatever a running file imports
 * runs too, and so does whatever holds an object of a file that runs.
 */
export class RunSet {
  readonly reasons = new Map<Module, Refusal>();
  readonly #modules: ReadonlyMap<string, Module>;
  readonly #readers = new Set<Module>();
  #importers: Map<Module, { importer: Module }[]> | undefined;
  #holders: Map<Module, { holder: Module }[]> | undefined;

  constructor(modules: ReadonlyMap<string, Module>) {
    this.#modules = modules;
  }

  /** `reason` is for a module that would fold by itself. */
  add(first: Module, reason: string): void {
    const pending: [Module, string][] = [[first, reason]];
    for (const [module, why] of pending) {
      if (this.reasons.has(module)) continue;
      this.reasons.set(module, module.refusal ?? new Refusal(why, { source: module.source, offset: 0 }));
      for (const imported of module.imports) pending.push([imported, `${module.file} runs, and imports it`]);
      for (const { holder } of this.#holdersOf(module))
        pending.push([holder, `it holds an object of ${module.file}, which runs`]);
    }
  }

  /** Adds whatever may read a value that this module may change. */
  addReadersOf(changer: Module): void {
    const reason = `${changer.file} may change a value that it imports`;
    this.#importers ??= groupBy(
      [...this.#modules.values()].flatMap((importer) =>
        importer.imports.map((imported) => ({ importer, imported })),
      ),
      ({ imported }) => imported,
    );
    const pending = [...changer.closure()].filter(({ source }) => !shipped.has(source));
    for (const module of pending) {
      if (this.#readers.has(module)) continue;
      this.#readers.add(module);
      this.add(module, reason);
      for (const { importer } of this.#importers.get(module) ?? []) pending.push(importer);
    }
  }

  #holdersOf(module: Module): { holder: Module }[] {
    this.#holders ??= groupBy(
      [...this.#modules.values()].flatMap((holder) =>
        [...holder.captures].map((owner) => ({ holder, owner })),
      ),
      ({ owner }) => owner,
    );
    return this.#holders.get(module) ?? [];
  }
}
