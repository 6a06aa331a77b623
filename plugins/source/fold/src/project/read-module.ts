import { ChantError } from "chant-host/plugin";
import type { Json, Plugin, Tree } from "chant-host/plugin";
import type { Assigned, Driver, ExportCall, ModuleData, ModuleQuery } from "../../contract.ts";
import type { Refusal } from "../evaluate/scope.ts";
import type { Module } from "../modules/module.ts";
import type { CallOutcome, CallRequest } from "../run/protocol.ts";
import { assignedIn } from "../run/variables.ts";
import { openFiles } from "../resolve/files.ts";
import { Session } from "../session.ts";
import { decisionOf, foldedExports, requireSound, runModules } from "./exports.ts";
import { Tracing } from "./tracing.ts";

const MAX_CALL_ROUNDS = 64;

async function openSession(
  plugin: Plugin,
  tree: Tree,
  { run = "sandbox", ...query }: ModuleQuery,
  projectDir = ".",
): Promise<Session> {
  const options = { ...query, run, params: {}, projectDir };
  return Session.open(plugin, await openFiles(plugin, tree), options);
}

/** A config's guard is for builds. A read that has none of the host's variables needs only its settings. */
function whyItRuns(module: Module, query: ModuleQuery, isConfig: boolean): Refusal | undefined {
  const isForBuild =
    query.run === "trusted" || query.run === "never" || query.likeTrusted || query.failOnRefusal;
  const isSettled = module.doExportsFold && ![...module.closure()].some(({ mutation }) => mutation);
  const refusal = isConfig && !isForBuild && isSettled ? undefined : module.refusal;
  return refusal ?? (query.withSetup ? module.setup : undefined);
}

export async function readModule(
  plugin: Plugin,
  tree: Tree,
  path: string,
  query: ModuleQuery,
  projectDir?: string,
): Promise<ModuleData> {
  const session = await openSession(plugin, tree, query, projectDir);
  const file = session.files.normalise(".", path);
  const graph = session.graph();
  const module = await graph.loadOne(file);
  if (module.error) throw module.error;

  let exports = Object.fromEntries(foldedExports(module));
  let assigned: Assigned | undefined;
  const refusal = whyItRuns(module, query, projectDir !== undefined);
  if (refusal && query.run !== "never") {
    requireSound(graph);
    const runner = await session.runner();
    [exports = {}] = await runModules(runner, graph, [module]);
    assigned = query.withSetup ? assignedIn(session, file, runner.assigned) : undefined;
  }
  const decision = decisionOf(module, refusal, 0);
  await session.announce([decision]);
  const tracing = new Tracing(session);
  return {
    exports,
    assigned,
    decision,
    locate: async (exportName, keys = []) => (await tracing.trace({ file, exportName, route: [] }, keys)).key,
  };
}

async function answer(
  { helpers = {} }: ExportCall,
  request: CallRequest,
  questions: readonly string[],
): Promise<void> {
  for (const question of questions) {
    const [name, ...args] = JSON.parse(question) as [string, ...Json[]];
    request.answers[question] = {
      value: Object.hasOwn(helpers, name) ? await helpers[name]?.(...args) : undefined,
    };
  }
}

/** The child has no way to call back, so a call that asks something new is made again with the answer. */
export async function callExport(
  plugin: Plugin,
  tree: Tree,
  path: string,
  name: string,
  calls: readonly ExportCall[],
): Promise<unknown[]> {
  const session = await openSession(plugin, tree, {});
  const file = session.files.normalise(".", path);
  const runner = await session.runner();
  const results: unknown[] = calls.map(() => undefined);
  let pending = calls.map((call, index) => {
    const request: CallRequest = { args: call.args, helpers: Object.keys(call.helpers ?? {}), answers: {} };
    return { call, index, request };
  });

  for (let round = 0; pending.length > 0; round++) {
    if (round === MAX_CALL_ROUNDS) {
      throw new ChantError("source-failed", `"${name}" asks over ${MAX_CALL_ROUNDS} questions in one call`, {
        location: { file, line: 1, column: 1 },
        remedy: "Have it read less.",
      });
    }
    const outcomes = (await runner.run([file], {
      call: { name, calls: pending.map(({ request }) => request) },
    })) as CallOutcome[];
    for (const [position, { call, index, request }] of pending.entries()) {
      const outcome = outcomes[position] as CallOutcome;
      if ("questions" in outcome) await answer(call, request, outcome.questions);
      else results[index] = outcome.result;
    }
    pending = pending.filter((_, position) => "questions" in (outcomes[position] as CallOutcome));
  }
  return results;
}

export async function drive(
  plugin: Plugin,
  tree: Tree,
  paths: readonly string[],
  driver: Driver,
): Promise<unknown> {
  const { entry, input, dir: projectDir, onOutput } = driver;
  const files = await openFiles(plugin, tree);
  const session = await Session.open(plugin, files, { run: "sandbox", params: {}, projectDir, onOutput });
  const entries = paths.map((path) => files.normalise(".", path));
  const runner = await session.runner();
  const [result] = await runner.run(entries, { driver: { entry, input } });
  return result;
}
