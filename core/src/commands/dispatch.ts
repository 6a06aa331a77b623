import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { commandFinishedEvent, commandStartedEvent, isChantError } from "chant-host/plugin";
import type { ChantError, CommandCall, CommandHandler, CompletedCommand, Terminal } from "chant-host/plugin";
import { suggest } from "../json/suggest.ts";
import { keys } from "../runtime/registrations.ts";
import { Runtime } from "../runtime/runtime.ts";
import type { Setting } from "../runtime/setting.ts";
import { withAdvice } from "./advice.ts";
import { headerOf } from "./contract.ts";
import { completeInput, usageError } from "./input.ts";
import { declaredCommands, inputKeyOf, routeOf, withExtensions } from "./table.ts";
import type { DeclaredCommand, Input, Route } from "./table.ts";

/** The working tree's runtime. If its host config is unreadable, a stock one, which only governed commands may go on from. */
export interface Boot {
  readonly runtime: Runtime;
  readonly configError: ChantError | null;
}

export interface Request {
  readonly command: string;
  readonly input: Input;
  readonly terminal: Terminal;
  /** Called only if the command asks for its signal. */
  signal(): AbortSignal;
}

export async function bootForCommand(setting: Setting): Promise<Boot> {
  try {
    return { runtime: await Runtime.boot(setting), configError: null };
  } catch (error) {
    if (!isChantError(error)) throw error;
    return { runtime: await Runtime.stock(setting), configError: error };
  }
}

/** The declaration's pin of another reader binds the commands under this word. */
export function isReaderCommand(name: string): boolean {
  return name.startsWith("workspace ");
}

function findCommand({ runtime, configError }: Boot, name: string): DeclaredCommand {
  const commands = declaredCommands(runtime);
  const command = commands.get(name);
  if (command) return command;
  const unknown = usageError(
    "",
    `there is no command "${name}"`,
    suggest(name, commands.keys(), "Run `chant --help`."),
  );
  throw configError ?? runtime.fault ?? unknown;
}

/** A `searchFrom` argument may lead to another workspace, with another host config. */
async function followSearchArgument(boot: Boot, { manifest }: DeclaredCommand, input: Input): Promise<Boot> {
  const argument = manifest.arguments?.find(({ searchFrom }) => searchFrom);
  const dir = argument && input[argument.name];
  if (typeof dir !== "string") return boot;
  const { setting } = boot.runtime;
  const startDir = resolve(setting.cwd, dir);
  if (existsSync(startDir)) return bootForCommand({ ...setting, startDir: realpathSync(startDir) });
  // A directory that is gone may still exist at a revision.
  if (input.at) return bootForCommand({ ...setting, startDir });
  throw usageError(manifest.name, `there is no directory ${dir}`, "Check the path.");
}

async function runtimeFor(
  { runtime, configError }: Boot,
  command: DeclaredCommand,
  route: Route,
  input: Input,
): Promise<Runtime> {
  if (command.manifest.governed) {
    const { govern } = await import("../runtime/governance.ts");
    return govern(runtime, { base: typeof input.base === "string" ? input.base : undefined });
  }
  if (route.governsItself && route.plugin.source === "built-in") return Runtime.stock(runtime.setting);
  const fault = configError ?? (command.manifest.toleratesFaults ? null : runtime.fault);
  if (fault) throw fault;
  return runtime;
}

/** An option of a disabled plugin must not be ignored in silence. */
function requireOptionOwners(runtime: Runtime, command: DeclaredCommand, given: Input): void {
  const available = withExtensions(command, (id) => runtime.isEnabled(id)).options?.map(inputKeyOf) ?? [];
  for (const { plugin, options } of command.extensions) {
    const isGiven = options
      .map(inputKeyOf)
      .some((key) => given[key] !== undefined && !available.includes(key));
    if (isGiven) runtime.require(plugin.manifest.id);
  }
}

async function runHandler(
  runtime: Runtime,
  route: Route,
  request: Request,
): Promise<CompletedCommand<unknown>> {
  const plugin = runtime.require(route.plugin.manifest.id);
  const { view, registered } = await runtime.activation.activate(plugin);
  const handler = registered.get(keys.command(request.command)) as CommandHandler<Input, unknown>;
  const call: CommandCall<Input> = {
    plugin: view,
    input: request.input,
    terminal: request.terminal,
    get signal(): AbortSignal {
      return request.signal();
    },
  };

  const occasion = { during: "command", subject: request.command, unbounded: true };
  const result = await runtime.attribution.call(plugin, occasion, async () => {
    const returned = await handler(call);
    if (returned?.data === undefined) throw new Error("a command must return { data }");
    return returned;
  });
  const header = headerOf(route.output, !result.exitCode);
  return {
    data: header ? { ...header, ...(result.data as object) } : result.data,
    text: result.text && runtime.attribution.blamed(plugin, occasion, result.text),
    raw: result.raw,
    exitCode: result.exitCode ?? 0,
  };
}

async function runDeclared(
  boot: Boot,
  command: DeclaredCommand,
  request: Request,
): Promise<CompletedCommand<unknown>> {
  const input = completeInput(
    withExtensions(command, () => true),
    request.input,
  );
  const route = routeOf(command, input);
  const runtime = await runtimeFor(boot, command, route, input);
  requireOptionOwners(runtime, command, request.input);
  if (command.manifest.unheard) runtime.bus.reachesPlugins = false;

  const started = performance.now();
  let exitCode = 1;
  await runtime.bus.emit(commandStartedEvent, { command: request.command });
  try {
    const result = await runHandler(runtime, route, { ...request, input });
    exitCode = result.exitCode;
    return result;
  } finally {
    const durationMs = Math.round(performance.now() - started);
    await runtime.bus.emit(commandFinishedEvent, { command: request.command, exitCode, durationMs });
  }
}

/** Runs one command, for the command line and the library alike. A failure's document starts as a result's would. */
export async function dispatch(firstBoot: Boot, request: Request): Promise<CompletedCommand<unknown>> {
  const boot = await followSearchArgument(firstBoot, findCommand(firstBoot, request.command), request.input);
  const command = findCommand(boot, request.command);
  try {
    return await runDeclared(boot, command, request);
  } catch (error) {
    if (!isChantError(error)) throw error;
    Object.assign(error.document, headerOf(routeOf(command, request.input).output));
    throw withAdvice(boot.runtime, error);
  }
}
