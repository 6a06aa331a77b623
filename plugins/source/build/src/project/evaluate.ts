import type { Fold, Project, ProjectConfig, ProjectQuery, SandboxQuery } from "chant-host/contracts/fold";
import { ChantError } from "chant-host/plugin";
import type { FoldDecision, JsonObject, Plugin, Tree } from "chant-host/plugin";
import { relocating } from "chant-host/plugin-kit";
import type { BuildInput, InspectOptions } from "../../contract.ts";
import { OPTION_INVALID } from "./parameters.ts";
import type { Place } from "./place.ts";
import { refuseUnsharedVariables } from "./revision-variables.ts";

type Options = BuildInput & Pick<InspectOptions, "passEnv">;

/** A project, and what reads it. */
export interface Sources {
  readonly fold: Fold;
  readonly place: Place;
}

export interface BuildRequest extends Sources {
  readonly options: Options;
  readonly params: JsonObject;
  /** Gets what running files print. */
  readonly onOutput: (line: string) => void;
}

export interface Evaluated {
  readonly config: ProjectConfig;
  readonly project: Project;
}

/** Why a config would have to run, or null if it is data or folds. */
export async function whyConfigRuns(
  fold: Fold,
  tree: Tree,
  { file }: ProjectConfig,
  withSetup = false,
): Promise<Extract<FoldDecision, { outcome: "run" }> | null> {
  if (!file?.endsWith(".ts")) return null;
  const { decision } = await fold.readModule(tree, file, { run: "never", withSetup });
  return decision.outcome === "run" ? decision : null;
}

function howToRun({ sandbox, passEnv }: Options): Pick<ProjectQuery, "run" | keyof SandboxQuery> {
  if (!passEnv) return sandbox ? { run: "sandbox", failOnRefusal: true } : { run: "trusted" };
  return { run: "sandbox", likeTrusted: { variables: passEnv, hasNoOthers: sandbox } };
}

async function readConfig(
  plugin: Plugin,
  { fold, place, options, onOutput }: Sources & { options: Options; onOutput?: BuildRequest["onOutput"] },
): Promise<ProjectConfig> {
  const { tree, dir, cwd } = place;
  const query = { climb: true, environment: options.env ?? plugin.env.CHANT_ENV };
  if (!options.strict)
    return fold.config(tree, dir, { ...query, ...howToRun(options), withSetup: true, cwd, onOutput });
  const config = await fold.config(tree, dir, { ...query, run: "never" });
  const runs = await whyConfigRuns(fold, tree, config, true);
  if (!runs) return config;
  throw new ChantError("fold-strict", `the config would have to run: ${runs.reason}`, {
    location: runs.location,
    remedy: "Make it plain data, or build without --strict.",
  });
}

/** The given parameters that a project declares, so that one flag can serve several projects. */
export async function declaredAmong(
  plugin: Plugin,
  { fold, place }: Sources,
  options: Options,
  given: JsonObject,
): Promise<JsonObject> {
  if (Object.keys(given).length === 0) return given;
  const { settings } = await relocating(place, readConfig(plugin, { fold, place, options }));
  return Object.fromEntries(
    Object.entries(given).filter(([name]) => Object.hasOwn(settings.buildParams ?? {}, name)),
  );
}

function checkEnvironment({ settings }: ProjectConfig, environment: string | undefined): void {
  const names = (settings.environments ?? []).map((entry) =>
    typeof entry === "string" ? entry : entry.name,
  );
  if (environment === undefined || names.length === 0 || names.includes(environment)) return;
  throw new ChantError(OPTION_INVALID, `the config has no environment "${environment}"`, {
    remedy: `Use one of ${names.join(", ")}.`,
  });
}

export async function evaluateProject(plugin: Plugin, request: BuildRequest): Promise<Evaluated> {
  const { fold, place, options, params, onOutput } = request;
  const config = await relocating(place, readConfig(plugin, request));
  checkEnvironment(config, options.env);
  if (place.tree.commit !== null) await refuseUnsharedVariables(plugin, config, request);

  const evaluation = fold.evaluate(place.tree, place.dir, {
    ...howToRun(options),
    fold: options.fold ?? config.settings.build?.fold,
    strict: options.strict,
    exclude: place.exclude,
    cwd: place.cwd,
    environment: options.env ?? config.assigned?.CHANT_ENV ?? plugin.env.CHANT_ENV,
    config,
    params,
    onOutput,
  });
  return { config, project: await relocating(place, evaluation) };
}
