import { asFunction, asValue, createContainer } from "awilix/browser";
import type { AwilixContainer } from "awilix/browser";
import {
  catalogueService,
  commandsService,
  declarationEditorService,
  editorService,
  gitService,
  jsonService,
  pinsService,
  processesService,
  workspacesService,
  writerService,
  writersService,
} from "chant-host/plugin";
import type {
  Awaitable,
  DeclarationEditor,
  Git,
  HostServices,
  Plugin,
  Processes,
  ServiceToken,
  Writer,
} from "chant-host/plugin";
import { createCommands } from "../commands/service.ts";
import type { DeclarationLoader } from "../declaration/load.ts";
import { createWorkspaces } from "../declaration/workspaces.ts";
import { createGit } from "../git/service.ts";
import { createJson } from "../json/service.ts";
import { pins } from "../pins/pins.ts";
import { createCatalogue } from "../plugins/catalogue.ts";
import { keys } from "../plugins/declared.ts";
import type { KnownPlugin } from "../plugins/known-plugin.ts";
import type { PluginSet } from "../plugins/plugin-set.ts";
import type { Activation } from "./activation.ts";
import type { Attribution } from "./attribution.ts";
import type { RunContext } from "./context.ts";
import { deferred } from "./deferred.ts";

interface Dependencies {
  readonly context: RunContext;
  readonly plugins: PluginSet;
  readonly activation: Activation;
  readonly attribution: Attribution;
  readonly declarations: DeclarationLoader;
}

/** What awilix hands to a factory: each service by its id, and in a plugin's scope that plugin's id. */
interface Cradle {
  readonly owner: string;
  readonly [id: string]: unknown;
}

/** The host's services and those that manifests promise. */
export class Container {
  readonly #root: AwilixContainer = createContainer({ strict: true });

  constructor(private readonly dependencies: Dependencies) {
    const { context, plugins, declarations } = dependencies;
    const workspaces = (cradle: Cradle): unknown =>
      createWorkspaces(context, cradle[gitService.id] as Git, declarations);
    this.#root.register({
      [pinsService.id]: asValue(pins),
      [jsonService.id]: asFunction(() => createJson(() => this.resolve(editorService))).singleton(),
      [gitService.id]: asFunction(() => createGit(context)).singleton(),
      [workspacesService.id]: asFunction(workspaces).singleton(),
      [catalogueService.id]: asFunction(() => createCatalogue(plugins, context.startDir)).singleton(),
      [commandsService.id]: asFunction(() => createCommands(plugins, context)).singleton(),
      [writerService.id]: asFunction(({ owner }: Cradle) => this.#writer(owner)).scoped(),
      [declarationEditorService.id]: asFunction((cradle: Cradle) =>
        this.#editor(cradle[writerService.id] as Writer),
      ).scoped(),
    });
    for (const plugin of plugins.enabled) {
      for (const id of plugin.manifest.provides ?? [])
        this.#root.register(id, asFunction(() => this.#providedBy(plugin, id)).singleton());
    }
  }

  scopeFor(owner: string): AwilixContainer {
    return this.#root.createScope().register({ owner: asValue(owner) });
  }

  /** The services that every plugin has at hand. One that a plugin provides is loaded by its first call. */
  hostServices(scope: AwilixContainer): HostServices {
    const own = <Service>({ id }: ServiceToken<Service>): Service => scope.resolve<Service>(id);
    return {
      workspaces: own(workspacesService),
      git: own(gitService),
      json: own(jsonService),
      processes: deferred<Processes>(["run"], () => this.resolve(processesService)),
      writer: own(writerService),
      declarationEditor: own(declarationEditorService),
      pins: own(pinsService),
      catalogue: own(catalogueService),
      commands: own(commandsService),
    };
  }

  /** Fails with `plugin-disabled` if the plugin that provides it is off. */
  async resolve<Service>({ id }: ServiceToken<Service>, scope = this.#root): Promise<Service> {
    if (scope.hasRegistration(id)) return scope.resolve<Awaitable<Service>>(id);
    const { plugins } = this.dependencies;
    const provider = plugins.known.find(({ manifest }) => manifest.provides?.includes(id));
    throw plugins.whyOff(provider?.manifest.id ?? id.slice(0, id.indexOf(".")));
  }

  async #providedBy(plugin: KnownPlugin, id: string): Promise<unknown> {
    const { activation, attribution } = this.dependencies;
    const factory = await activation.value<(plugin: Plugin) => unknown>(plugin, keys.service(id));
    const view = await activation.view(plugin);
    const site = { during: id, subject: null };
    return attribution.blamed(plugin, site, await attribution.call(plugin, site, () => factory(view)));
  }

  #writer(owner: string): Writer {
    return deferred<Writer>(["apply", "guard", "guardOutput", "refuseNested", "withLock"], async () => {
      const writerOf = await this.resolve(writersService);
      return writerOf(owner);
    });
  }

  #editor(writer: Writer): DeclarationEditor {
    return deferred<DeclarationEditor>(["edit"], async () => {
      const editor = await this.resolve(editorService);
      return { edit: (request) => editor.editDeclaration(writer, request) };
    });
  }
}
