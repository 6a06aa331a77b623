import type { Authoring, Props, SourceModule } from "../../contract.ts";
import { COMPONENT_BUILDERS, OP_BUILDERS } from "./builders.ts";
import { closed } from "./closed.ts";
import { COMPOSE } from "./compose.ts";
import { Composite, mergeDefaults, propagate, resource, withDefaults } from "./composites.ts";
import { deployTime } from "./deploy-time.ts";
import { SourceFault } from "./fault.ts";
import type { FaultDetail } from "./fault.ts";
import { output, stackOutput } from "./outputs.ts";
import { createProperty, createResource, Intrinsic, intrinsic } from "./values.ts";

export const ROOT_SPECIFIER = "@intentius/chant";

export const authoring: Authoring = Object.freeze({
  createResource,
  createProperty,
  intrinsic,
  Intrinsic,
  deployTime,
  closed,
  Composite,
  mergeDefaults,
  fault: (message: string, detail: FaultDetail) => new SourceFault(message, detail),
  output,
  stackOutput,
});

/** What one build gives its sources. */
export interface BuildInputs {
  readonly params: Props;
  /** The parameters that the config declares, where there is one to say. Reading any other is an error. */
  readonly declared?: readonly string[];
  /** Only the child is told, since `env()` never folds. */
  readonly environment?: string;
}

function pure(functions: Props, others: Props = {}): SourceModule {
  return { exports: { ...functions, ...others }, calls: Object.keys(functions) };
}

const RUNTIME = { createResource, createProperty };
const HELPERS = { Composite, propagate, withDefaults, mergeDefaults, resource, output, stackOutput };

/** The main text of a lexicon's output, for policies. */
function getPrimaryOutput(built: string | { primary: string }): string {
  return typeof built === "string" ? built : built.primary;
}

function paramsOf({ params, declared }: BuildInputs): Props {
  if (!declared) return params;
  return closed(
    "buildParams in the project's config",
    Object.fromEntries(declared.map((name) => [name, params[name]])),
  );
}

/** Whether a function is one of chant's that folds as a call, whichever module passes it on. */
export function isHelper(value: unknown): boolean {
  return Object.values<unknown>({ ...HELPERS, ...RUNTIME }).includes(value);
}

/** The built-in authoring API at one of its specifiers. */
export function builtInModule(specifier: string, inputs: BuildInputs): SourceModule | null {
  const params = paramsOf(inputs);
  const env = (fallback?: string): string | undefined => inputs.environment ?? fallback;
  switch (specifier) {
    case ROOT_SPECIFIER:
      return pure({ ...HELPERS, ...RUNTIME, ...OP_BUILDERS }, { env, params, getPrimaryOutput });
    case `${ROOT_SPECIFIER}/lint/post-synth`:
      return pure({ getPrimaryOutput });
    case `${ROOT_SPECIFIER}/params`:
      return { exports: { params } };
    case `${ROOT_SPECIFIER}/compose`:
      return { ...pure(COMPOSE), callbacks: ["each"] };
    case `${ROOT_SPECIFIER}/op`:
    case `${ROOT_SPECIFIER}-lexicon-temporal`:
      return pure(OP_BUILDERS);
    case `${ROOT_SPECIFIER}/runtime`:
      return pure(RUNTIME);
    case `${ROOT_SPECIFIER}/components`:
    case `${ROOT_SPECIFIER}/components/component`:
      return pure(COMPONENT_BUILDERS);
    default:
      return null;
  }
}
