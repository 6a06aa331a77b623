import { ChantError, isChantError } from "chant-host/plugin";
import type { JsonObject, Plugin, Tree } from "chant-host/plugin";
import { count } from "chant-host/plugin-kit";
import { policyFiles } from "../../contract.ts";
import type { Fault, Project, ProjectQuery } from "../../contract.ts";
import { remedyOf } from "../authoring/fault.ts";
import { isUnknown, SymbolicValue } from "../authoring/values.ts";
import { locationOf, Refusal } from "../evaluate/scope.ts";
import type { Birth } from "../evaluate/scope.ts";
import type { ModuleGraph } from "../modules/graph.ts";
import type { Module } from "../modules/module.ts";
import { RunSet } from "../modules/taint.ts";
import { openFiles } from "../resolve/files.ts";
import { Session } from "../session.ts";
import { isGenerated, listSources } from "./discovery.ts";
import { collectEntities } from "./entities.ts";
import type { FileExports, FoundEntity } from "./entities.ts";
import { decisionOf, foldedExports, requireFinite, requireSound, runModules } from "./exports.ts";
import { resolveParams } from "./params.ts";
import { findStrays } from "./strays.ts";
import { Tracing } from "./tracing.ts";
import { unknownExports } from "./unknown.ts";

const MAX_REASONS_SHOWN = 10;

/** Each once, since a function may be tried many times. */
function faultsOf({ context }: ModuleGraph, { json }: Plugin): Fault[] {
  const faults = [...context.faults].flatMap(({ fault, reason: message, site }) =>
    fault ? { code: fault.code, message, remedy: remedyOf(fault, json), location: locationOf(site) } : [],
  );
  return [...new Map(faults.map((fault) => [JSON.stringify(fault.location), fault])).values()];
}

function refuseToRun(modules: readonly Module[], { reasons }: RunSet, [fault]: readonly Fault[]): void {
  if (fault && reasons.size > 0) throw new ChantError(fault.code, fault.message, fault);
  const running = modules.filter((module) => reasons.has(module));
  const causes = [...running.filter(({ refusal }) => refusal), ...running.filter(({ refusal }) => !refusal)];
  const first = causes[0] && reasons.get(causes[0]);
  if (!first) return;
  const lines = causes
    .slice(0, MAX_REASONS_SHOWN)
    .map((module) => `${module.file}: ${reasons.get(module)?.reason}`);
  throw new ChantError("fold-strict", `${count(causes.length, "file")} would run\n  ${lines.join("\n  ")}`, {
    location: locationOf(first.site),
    remedy: "Keep the sources inside the subset that folds, or leave out --strict.",
  });
}

/** A run knows only the call that a composite's faulty prop went to. Fold knows where the prop is written. */
function asFolded(error: unknown, faults: readonly Fault[]): unknown {
  if (!isChantError(error) || !/^(?:property-|value-invalid)/.test(error.code)) return error;
  const fault = faults.find(
    ({ message, location }) => message === error.message && location.file === error.location?.file,
  );
  return fault ? new ChantError(fault.code, fault.message, fault) : error;
}

/** Runs the modules of the run set, and gives their exports. */
async function runFallbacks(
  session: Session,
  graph: ModuleGraph,
  modules: readonly Module[],
  runSet: RunSet,
): Promise<{ exports: Map<Module, FileExports["values"]>; births: Birth[] }> {
  const runner = await session.runner();
  // A dynamic import brings in a file that fold saw no edge to.
  for (let known = 0; known < runSet.reasons.size;) {
    known = runSet.reasons.size;
    await runner.program.add(modules.filter((module) => runSet.reasons.has(module)).map(({ file }) => file));
    for (const module of graph.modules.values())
      if (runner.program.files.has(module.file) && !session.files.isShipped(module.file))
        runSet.add(module, "a file that runs imports it");
  }
  const running = modules.filter((module) => runSet.reasons.has(module));
  const exports = await runModules(runner, graph, running);
  return {
    exports: new Map(running.map((module, index) => [module, new Map(Object.entries(exports[index] ?? {}))])),
    births: await runner.births(),
  };
}

function decide(graph: ModuleGraph, modules: readonly Module[], query: ProjectQuery): RunSet {
  const runSet = new RunSet(graph.modules);
  for (const module of modules) {
    const { refusal, source } = module;
    if (query.fold === false)
      runSet.reasons.set(module, new Refusal("folding is off", { source, offset: 0 }));
    else if (refusal && query.run === "never") runSet.reasons.set(module, refusal);
    else if (refusal) runSet.add(module, refusal.reason);
  }
  if (query.run === "never" || query.strict) return runSet;
  for (const module of graph.modules.values()) if (module.mutation) runSet.addReadersOf(module);
  if (modules.some((module) => runSet.reasons.has(module)))
    for (const module of modules) if (module.setup) runSet.add(module, module.setup.reason);
  return runSet;
}

function tracerOf(session: Session, entities: readonly FoundEntity[]): Project["trace"] {
  const tracing = new Tracing(session);
  let byName: Map<string, FoundEntity> | undefined;
  return async (name, path = []) => {
    byName ??= new Map(entities.map((entity) => [entity.name, entity]));
    const entity = byName.get(name);
    if (!entity) throw new Error(`there is no entity "${name}"`);
    return tracing.trace(entity, path);
  };
}

export async function evaluateProject(
  plugin: Plugin,
  tree: Tree,
  dir: string,
  query: ProjectQuery,
): Promise<Project> {
  const files = await openFiles(plugin, tree);
  const top = files.normalise(".", dir);
  const params = await resolveParams(plugin, query);
  const { file: configFile, assigned } = query.config ?? {};
  const prelude = configFile && assigned ? { file: configFile, assigned } : undefined;
  const session = await Session.open(plugin, files, {
    ...query,
    params,
    prelude,
    declared: query.config && Object.keys(params),
    projectDir: query.config?.dir ?? top,
  });
  const isPartial = query.run === "never";

  const graph = session.graph();
  graph.context.probes = isPartial && query.probe === true;
  const exclude = [...(query.exclude ?? []), ...(query.config ? policyFiles(query.config) : [])];
  const links: string[] = [];
  const sources = query.files ?? listSources(files, top, { ...query, exclude }, links);
  const listed = await graph.load(prelude && !isPartial ? [...sources, prelude.file] : sources);
  const modules = listed.slice(0, sources.length).filter(({ source }) => !isGenerated(source.text));
  if (!isPartial) requireSound(graph);
  const runSet = decide(graph, modules, query);
  if (query.strict) refuseToRun(modules, runSet, faultsOf(graph, plugin));
  const ran =
    isPartial || !modules.some((module) => runSet.reasons.has(module))
      ? null
      : await runFallbacks(session, graph, modules, runSet).catch((error: unknown) => {
          throw asFolded(error, faultsOf(graph, plugin));
        });

  const exported = modules.map((module) => ({
    module,
    values: ran?.exports.get(module) ?? foldedExports(module),
  }));
  const entities = collectEntities(exported, top, isPartial);
  const counts = new Map<string, number>();
  for (const { file, node, exportName } of entities) {
    counts.set(file, (counts.get(file) ?? 0) + 1);
    if (ran) requireFinite(new SymbolicValue(node), graph.modules.get(file) as Module, exportName);
  }
  const decisions = modules.map((module) =>
    decisionOf(module, runSet.reasons.get(module), counts.get(module.file) ?? 0),
  );
  await session.announce(decisions, entities);
  return {
    entities,
    strays() {
      const folded = [...graph.modules.values()].filter((module) => !runSet.reasons.has(module));
      const births = folded.flatMap((module) => (files.isShipped(module.file) ? [] : module.births));
      return findStrays(exported, entities, births.concat(ran?.births ?? []));
    },
    links,
    faults: faultsOf(graph, plugin),
    decisions,
    unknown: isPartial ? unknownExports(exported) : [],
    lexicons: [...session.libraries.lexicons].sort(),
    params: Object.fromEntries(Object.entries(params).filter(([, value]) => !isUnknown(value))) as JsonObject,
    files: [...graph.modules.keys()].filter((file) => !files.isShipped(file)),
    isShipped: (file) => files.isShipped(file),
    trace: tracerOf(session, entities),
  };
}
