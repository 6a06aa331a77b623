import { delimiter } from "node:path";
import { milliseconds } from "@chant-host/lib/duration";
import { describeEnding, lastWords } from "@chant-host/lib/process-ending";
import { ChantError, processesService } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import type { Definition, Supervisor, SupervisorContext } from "../../contract.ts";
import { optionsOf } from "../options.ts";
import { readList } from "./list.ts";

/** Where a sprite keeps the program. It is looked in after `PATH`. */
const SPRITE_BIN = "/.sprite/bin";
const CALL_TIMEOUT_MS = 120_000;
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const NOT_FOUND = "Put sprite-env on PATH, or name it in the services plugin's spriteEnv option.";

function createArguments({ name, program, args, needs, httpPort, duration }: Definition): string[] {
  return [
    ...["create", name, "--cmd", program],
    ...(args.length > 0 ? ["--args", args.join(",")] : []),
    ...(needs.length > 0 ? ["--needs", needs.join(",")] : []),
    ...(httpPort === null ? [] : ["--http-port", String(httpPort)]),
    ...(duration === undefined ? ["--no-stream"] : ["--duration", duration]),
  ];
}

function objection({ args }: Definition): string | undefined {
  const index = args.findIndex((arg) => arg === "" || arg.includes(","));
  if (index === -1) return undefined;
  return `argument ${index + 1} is empty or holds a comma, and sprite-env takes its arguments comma-separated`;
}

export default async function spriteEnv(
  plugin: Plugin,
  { workspace, env, signal }: SupervisorContext,
): Promise<Supervisor> {
  const processes = await plugin.resolve(processesService);
  const program = optionsOf(plugin).spriteEnv ?? "sprite-env";
  const PATH = [env.PATH, SPRITE_BIN].filter(Boolean).join(delimiter);

  /** A step's error message goes on the ledger, so what the program said, which may hold a secret, is in the remedy. */
  async function call(args: readonly string[], extraMs = 0): Promise<string> {
    const options = {
      cwd: workspace.root,
      env: { ...env, PATH },
      signal,
      mayLeaveDaemon: true,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      timeoutMs: CALL_TIMEOUT_MS + extraMs,
    };
    const result = await processes.run(program, ["services", ...args], options);
    if (result.exitCode === 0) return result.stdout;
    const said = lastWords(result.stderr) || lastWords(result.stdout) || "nothing";
    const command = [program, "services", ...args.slice(0, 2)].join(" ");
    throw new ChantError("supervisor-failed", `\`${command}\` ${describeEnding(result, options)}`, {
      remedy: result.failure === "not-started" ? NOT_FOUND : `It said: ${said}`,
    });
  }

  const verb = (word: string) => async (name: string) => void (await call([word, name]));
  return {
    objection,
    list: async () => readList(plugin, await call(["list"])),
    create: async (definition) =>
      void (await call(createArguments(definition), milliseconds(definition.duration))),
    delete: verb("delete"),
    start: verb("start"),
    restart: verb("restart"),
  };
}
