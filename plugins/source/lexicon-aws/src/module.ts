/** What sources import from the aws lexicon. */
import { nodeOf } from "chant-host/contracts/fold";
import type { Authoring, ModuleFactory, Props, ResourceClass } from "chant-host/contracts/fold";
import { entryOf, shippedComposites, tableReader } from "chant-host/lexicon-kit";
import { ACTIONS } from "./actions.ts";
import { DEPLOY_TIME } from "./deploy-time.ts";
import {
  CONDITION,
  DEFAULT_TAGS,
  MAPPING,
  memberOf,
  PARAMETER,
  PSEUDO_PARAMETERS,
  RULE,
  serviceOf,
  SETTINGS,
} from "./tables.ts";
import type { PropertyIndex, ResourceIndex, ServiceTable } from "./tables.ts";

const LEXICON = "aws";

const CALLS = [
  "Ref",
  "GetAtt",
  "If",
  "Join",
  "Split",
  "Select",
  "Base64",
  "GetAZs",
  "ImportValue",
  "FindInMap",
  "Cidr",
  "JsonText",
];
const CONDITION_CALLS = ["Equals", "And", "Or", "Not"];

function intrinsics({ closed, intrinsic }: Authoring): Props {
  const calls = [...CALLS, ...CONDITION_CALLS].map((name) => [
    name,
    (...args: unknown[]) => intrinsic(LEXICON, name, args),
  ]);
  const pseudo = PSEUDO_PARAMETERS.map((name) => [name, intrinsic(LEXICON, "Ref", [`AWS::${name}`])]);
  return {
    ...Object.fromEntries(calls),
    AWS: Object.freeze(closed("AWS", Object.fromEntries(pseudo))),
    Sub: (texts: readonly string[], ...values: unknown[]) =>
      intrinsic(LEXICON, "Sub", [[...texts], ...values]),
  };
}

function knownEnd(value: unknown): string {
  const node = nodeOf(value);
  if (node?.kind !== "intrinsic") return typeof value === "string" ? value : "";
  const parts = { Sub: node.args[0], Join: node.args[1] }[node.name];
  return Array.isArray(parts) ? knownEnd(parts.at(-1)) : "";
}

/** The entities that make a template's other sections. */
function declarations({ createResource }: Authoring): Props {
  const make = (type: string, props: Props, attributes?: Props): unknown =>
    new (createResource(type, LEXICON))(props, attributes);
  return {
    Parameter: class extends createResource(PARAMETER, LEXICON) {
      constructor(type: string, options?: Props, attributes?: Props) {
        super({ type, ...options }, attributes);
      }
    },
    Condition: class extends createResource(CONDITION, LEXICON) {
      constructor(test: unknown, attributes?: Props) {
        super({ test }, attributes);
      }
    },
    defaultTags: (tags: unknown) => make(DEFAULT_TAGS, { tags }),
    mapping: (entries: Props, attributes?: Props) => make(MAPPING, entries, attributes),
    templateRule: (rule: Props, attributes?: Props) => make(RULE, rule, attributes),
    templateSettings: (settings: Props) => make(SETTINGS, settings),
  };
}

const createModule: ModuleFactory = (authoring, { directory }) => {
  authoring.deployTime(LEXICON, DEPLOY_TIME);
  const tables = tableReader(String(directory));
  const serviceTable = (type: string): ServiceTable => tables(`services/${serviceOf(type)}`);
  const classes = new Map<string, ResourceClass>();

  function resourceClass(type: string): ResourceClass {
    const known = classes.get(type);
    if (known) return known;
    const attributes = serviceTable(type).resources[type]?.attributes ?? [];
    const members = attributes.filter((name) => name !== "Ref").map((name) => [memberOf(name), name]);
    const created = authoring.createResource(type, LEXICON, Object.fromEntries(members));
    classes.set(type, created);
    return created;
  }

  /** A nested type is in its resource's table, so the list of them all is read only for a bare name. */
  function isPropertyClass(name: string): boolean {
    const parent = name.includes("_") && entryOf(tables<ResourceIndex>("resources"), name.replace(/_.*/, ""));
    if (parent) return Object.hasOwn(serviceTable(parent).records, name);
    return name === "Tag" || tables<PropertyIndex>("properties").includes(name);
  }

  function generatedClass(name: string): unknown {
    const resource = entryOf(tables<ResourceIndex>("resources"), name);
    if (resource) return resourceClass(resource);
    return isPropertyClass(name) ? authoring.createProperty(`AWS::${name}`, LEXICON) : undefined;
  }

  const actions = Object.entries(ACTIONS).map(([name, lists]) => [
    name,
    Object.freeze(authoring.closed(name, { ...lists })),
  ]);
  const { composite, sources } = shippedComposites(authoring, String(directory));
  return {
    sources,
    callbacks: ["composite"],
    exports: {
      composite,
      knownEnd,
      ...intrinsics(authoring),
      ...declarations(authoring),
      ...Object.fromEntries(actions),
      output: authoring.output,
      stackOutput: authoring.stackOutput,
    },
    lazy: {
      names: () => [
        ...Object.keys(tables<ResourceIndex>("resources")),
        ...tables<PropertyIndex>("properties"),
      ],
      get: generatedClass,
    },
    calls: [
      "composite",
      "knownEnd",
      ...CALLS,
      ...CONDITION_CALLS,
      "defaultTags",
      "mapping",
      "templateRule",
      "templateSettings",
      "output",
      "stackOutput",
    ],
    tags: ["Sub"],
  };
};

export default createModule;
