/** What sources import from the fly lexicon. */
import type { DeployTimeRules, ModuleFactory, Props } from "chant-host/contracts/fold";
import { tableReader } from "chant-host/lexicon-kit";
import { deployProps, STEP_MAKERS } from "./steps.ts";
import { APP, LEXICON, RESOURCES, SETTINGS, TYPE_PREFIX } from "./tables.ts";

const ATTRIBUTES = { id: "id", name: "name" };
const USE_A_PARAMETER =
  'Use a constant, or a build parameter such as { type: "string", env: "FLY_REGION" }, which is plain text.';

const DEPLOY_TIME: DeployTimeRules = {
  remedies: {
    test: USE_A_PARAMETER,
    compare: USE_A_PARAMETER,
    text: USE_A_PARAMETER,
    read: USE_A_PARAMETER,
    json: USE_A_PARAMETER,
    spread: "Keep shared props in a plain object, and spread that.",
  },
  isTruthy: () => true,
  known({ target: { type, props }, attribute }) {
    const isName = attribute === "name" || type === APP;
    return isName && typeof props.name === "string" ? props.name : undefined;
  },
};

const createModule: ModuleFactory = (authoring, { directory }) => {
  const { closed, createProperty, createResource, deployTime, intrinsic } = authoring;
  deployTime(LEXICON, DEPLOY_TIME);
  const tables = tableReader(String(directory));
  const nested = (): string[] => tables("nested");
  const Op = createResource("Temporal::Op", "temporal");
  const classes = RESOURCES.map((name) => [name, createResource(TYPE_PREFIX + name, LEXICON, ATTRIBUTES)]);
  const settings = Object.keys(SETTINGS).map((name) => [name, intrinsic(LEXICON, name, [])]);

  return {
    exports: {
      ...Object.fromEntries(classes),
      ...STEP_MAKERS,
      Fly: Object.freeze(closed("Fly", Object.fromEntries(settings))),
      flyDeploy: (options?: Props) => new Op(deployProps(options)),
    },
    lazy: {
      names: nested,
      get: (name) => (nested().includes(name) ? createProperty(TYPE_PREFIX + name, LEXICON) : undefined),
    },
    calls: [...Object.keys(STEP_MAKERS), "flyDeploy"],
  };
};

export default createModule;
