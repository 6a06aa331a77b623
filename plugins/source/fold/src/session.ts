import { realpathSync } from "node:fs";
import { ChantError, foldHook, isVeto } from "chant-host/plugin";
import type { FoldDecision, FoldedEntity, FoldSession, Plugin } from "chant-host/plugin";
import { isWithin, leadsOutside } from "chant-host/plugin-kit";
import { modulePoint } from "../contract.ts";
import type { RunPolicy, SandboxQuery } from "../contract.ts";
import type { BuildInputs } from "./authoring/api.ts";
import { Context } from "./evaluate/context.ts";
import { Tracer } from "./evaluate/tracer.ts";
import { ModuleGraph } from "./modules/graph.ts";
import type { Files } from "./resolve/files.ts";
import { Libraries } from "./resolve/libraries.ts";
import { Resolver } from "./resolve/resolver.ts";
import type { Job } from "./run/protocol.ts";
import type { Runner } from "./run/runner.ts";

export interface SessionOptions extends BuildInputs, SandboxQuery {
  readonly run: RunPolicy;
  /** What sandboxed sources may read. */
  readonly projectDir: string;
  readonly prelude?: Job["prelude"];
  readonly signal?: AbortSignal;
}

/** The guards refuse by their answer, so a tap or listener here that does so means the same. */
function obeyVeto(answer: unknown): void {
  if (isVeto(answer)) throw new ChantError(answer.code, answer.message, answer);
}

/** What one fold, and the run that may follow it, have in common. */
export class Session {
  readonly plugin: Plugin;
  readonly files: Files;
  readonly options: SessionOptions;
  readonly libraries: Libraries;
  readonly resolver: Resolver;
  readonly #entityListeners: ((entities: readonly FoldedEntity[]) => unknown)[] = [];
  readonly #listeners: ((decision: FoldDecision) => unknown)[] = [];

  private constructor(plugin: Plugin, files: Files, options: SessionOptions) {
    this.plugin = plugin;
    this.files = files;
    this.options = options;
    const { params, declared, environment } = options;
    this.libraries = new Libraries(
      plugin.contributions(modulePoint),
      { params, declared, environment },
      (specifier) => this.#fireHook(specifier),
    );
    this.resolver = new Resolver(plugin, files, this.libraries, (path) => this.#mayImport(path));
  }

  static async open(plugin: Plugin, files: Files, options: SessionOptions): Promise<Session> {
    const session = new Session(plugin, files, options);
    await session.#fireHook(null);
    return session;
  }

  graph(): ModuleGraph {
    return new ModuleGraph(
      this.plugin,
      this.files,
      this.resolver,
      new Context(this.options.run === "never", null),
    );
  }

  /** A graph that folds what it can of every file, and records where each value is written. */
  tracingGraph(): { graph: ModuleGraph; tracer: Tracer } {
    const tracer = new Tracer();
    return {
      graph: new ModuleGraph(this.plugin, this.files, this.resolver, new Context(true, tracer)),
      tracer,
    };
  }

  async runner(): Promise<Runner> {
    return new (await import("./run/runner.ts")).Runner(this);
  }

  async announce(decisions: readonly FoldDecision[], entities?: readonly FoldedEntity[]): Promise<void> {
    for (const listener of this.#listeners)
      for (const decision of decisions) obeyVeto(await listener(decision));
    if (entities) for (const listener of this.#entityListeners) obeyVeto(await listener(entities));
  }

  async #fireHook(wanted: string | null): Promise<void> {
    const session: FoldSession = {
      tree: this.files.tree,
      wanted,
      addModule: (specifier, source) => this.libraries.add(specifier, async () => source),
      onEntities: (listener) => void this.#entityListeners.push(listener),
      onDecision: (listener) => void this.#listeners.push(listener),
    };
    const answers = await this.plugin.call(foldHook, session, { subject: wanted ?? undefined });
    for (const { answer } of answers) obeyVeto(answer);
  }

  /** Untrusted sources mustn't have us read for them, by `..` or a link, what is no part of their repository. */
  async #mayImport(path: string): Promise<boolean> {
    const { files, options } = this;
    if (options.run === "trusted" || files.isShipped(path)) return true;
    if (files.treeOf(path).commit !== null) return !(options.likeTrusted && leadsOutside(path));
    const real = realpathSync.native(files.absolute(path));
    // A tree of the whole disk is no bound.
    const home = files.tree.root === "/" ? files.absolute(options.projectDir) : files.tree.root;
    if (real.includes("/node_modules/") || isWithin(real, realpathSync.native(home))) return true;
    const repository = this.plugin.git.find(home);
    return repository !== null && isWithin(real, repository.root);
  }
}
