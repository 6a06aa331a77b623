/** What sources import from the k8s lexicon. */
import type { ModuleFactory, Props, ResourceClass } from "chant-host/contracts/fold";
import { entryOf, shippedComposites, tableReader } from "chant-host/lexicon-kit";
import { ATTRIBUTES, defaultsMakers, deployTimeRules } from "../../shared/kubernetes/objects.ts";
import type { CustomDefinition, KindsTable } from "./tables.ts";

const LEXICON = "k8s";

const STATE_IT =
  "Give the object a metadata.name or metadata.namespace of its own. Its .name or .namespace is then plain text.";

const createModule: ModuleFactory = (authoring, { directory }) => {
  const { createResource, createProperty, deployTime } = authoring;
  deployTime(LEXICON, deployTimeRules(STATE_IT));
  const { resourceClasses, propertyClasses } = tableReader(String(directory))<KindsTable>("kinds");

  function generatedClass(name: string): unknown {
    const type = entryOf(resourceClasses, name);
    if (type) return createResource(type, LEXICON, ATTRIBUTES);
    return propertyClasses.includes(name) ? createProperty(`K8s::${name}`, LEXICON) : undefined;
  }

  /** The files that `chant update --crd` writes call this. */
  function customResource(given: CustomDefinition): ResourceClass {
    const { apiVersion, kind, props, records } = given;
    if (typeof apiVersion !== "string" || typeof kind !== "string" || !records?.[props])
      throw new TypeError("customResource takes a definition that `chant update --crd` wrote");
    const definition = JSON.stringify(given);
    const [group] = apiVersion.split("/");
    return class extends createResource(`K8s::${group}::${kind}`, LEXICON, ATTRIBUTES) {
      constructor(own?: Props, attributes?: Props) {
        super(own, { ...attributes, definition });
      }
    };
  }

  const { composite, sources } = shippedComposites(authoring, String(directory));
  return {
    sources,
    callbacks: ["composite"],
    exports: {
      composite,
      customResource,
      ...defaultsMakers(authoring, LEXICON),
    },
    lazy: { names: () => [...Object.keys(resourceClasses), ...propertyClasses], get: generatedClass },
    calls: ["composite", "customResource", "defaultLabels", "defaultAnnotations"],
  };
};

export default createModule;
