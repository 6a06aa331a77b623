/** What sources import from the helm lexicon. */
import type { ModuleFactory } from "chant-host/contracts/fold";
import { shippedComposites } from "chant-host/lexicon-kit";
import { controlExports } from "./authoring/controls.ts";
import { DEPLOY_TIME, expressionExports } from "./authoring/expressions.ts";
import { helmRender } from "./authoring/render.ts";
import { CLASSES, LEXICON, typeOf } from "./classes.ts";

const createModule: ModuleFactory = (authoring, { directory }) => {
  authoring.deployTime(LEXICON, DEPLOY_TIME);
  const { objects, makers } = expressionExports(authoring);
  const { composite, sources } = shippedComposites(authoring, String(directory));
  const calls = { composite, ...makers, ...controlExports(authoring) };
  const classes = CLASSES.map((name) => [name, authoring.createResource(typeOf(name), LEXICON)]);
  return {
    sources,
    callbacks: ["composite"],
    // HelmRender starts a program, so it is not among the calls that fold.
    exports: { ...Object.fromEntries(classes), ...objects, ...calls, HelmRender: helmRender(authoring) },
    calls: Object.keys(calls),
  };
};

export default createModule;
