import { asFunction, asValue, createContainer } from "awilix/browser";
import type { AwilixContainer } from "awilix/browser";
import {
  catalogueService,
  commandsService,
  declarationEditorService,
  gitService,
  jsonService,
  pinsService,
  processesService,
  workspacesService,
  writerService,
} from "chant-host/plugin";
import type { Awaitable, Plugin, Writer } from "chant-host/plugin";
import { createCommands } from "../commands/service.ts";
import { createWorkspaces } from "../declaration/workspaces.ts";
import { json } from "../json/service.ts";
import { pins } from "../pins/pins.ts";
import type { KnownPlugin } from "../plugins/known-plugin.ts";
import { createCatalogue } from "./catalogue.ts";
import { keys } from "./registrations.ts";
import type { Runtime } from "./runtime.ts";

/** What a scoped service can ask of the scope that resolves it. */
interface Scope {
  /** The id of the plugin whose scope it is. */
  readonly owner: string;
  readonly [id: string]: unknown;
}

async function createPluginService(runtime: Runtime, plugin: KnownPlugin, id: string): Promise<unknown> {
  const { view, registered } = await runtime.activation.activate(plugin);
  const factory = registered.get(keys.service(id)) as (plugin: Plugin) => Awaitable<unknown>;
  const occasion = { during: id, subject: null };
  return runtime.attribution.blamed(
    plugin,
    occasion,
    await runtime.attribution.call(plugin, occasion, () => factory(view)),
  );
}

/** Registers the kernel's services and those that manifests promise. Heavy ones are imported when first resolved. */
export function createRootContainer(runtime: Runtime): AwilixContainer {
  const { setting } = runtime;
  const container = createContainer({ strict: true });

  const git = async (): Promise<unknown> => (await import("../git/repository.ts")).createGit(setting);
  const processes = async (): Promise<unknown> =>
    (await import("../io/processes.ts")).createProcesses(setting.cwd, setting.env);
  const writer = async ({ owner }: Scope): Promise<unknown> =>
    (await import("../io/writer.ts")).createWriter(runtime, owner);
  const editor = async (scope: Scope): Promise<unknown> => {
    const scopedWriter = (await scope[writerService.id]) as Writer;
    return (await import("../declaration/editor.ts")).createDeclarationEditor(runtime, scopedWriter);
  };

  container.register({
    [jsonService.id]: asValue(json),
    [pinsService.id]: asValue(pins),
    [workspacesService.id]: asFunction(() => createWorkspaces(runtime)).singleton(),
    [catalogueService.id]: asFunction(() => createCatalogue(runtime)).singleton(),
    [commandsService.id]: asFunction(() => createCommands(runtime)).singleton(),
    [gitService.id]: asFunction(git).singleton(),
    [processesService.id]: asFunction(processes).singleton(),
    [writerService.id]: asFunction(writer).scoped(),
    [declarationEditorService.id]: asFunction(editor).scoped(),
  });
  for (const plugin of runtime.plugins.enabled) {
    for (const id of plugin.manifest.provides ?? []) {
      container.register(id, asFunction(() => createPluginService(runtime, plugin, id)).singleton());
    }
  }
  return container;
}

export function createScope(root: AwilixContainer, owner: string): AwilixContainer {
  return root.createScope().register({ owner: asValue(owner) });
}
