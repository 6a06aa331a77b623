import { namesIn } from "chant-host/plugin-kit/typescript";
import type { Node } from "oxc-parser";
import { watchBirths } from "../authoring/values.ts";
import { asRefusal } from "../evaluate/context.ts";
import type { Context } from "../evaluate/context.ts";
import { evaluateDefinition } from "../evaluate/expressions.ts";
import { assign, bound } from "../evaluate/patterns.ts";
import { Closure, isCallable, locationOf, Refusal } from "../evaluate/scope.ts";
import type { Binding, Scope, Site } from "../evaluate/scope.ts";
import type { Initialiser, Outline } from "./declarations.ts";
import { findEffect } from "./effects.ts";
import { bindingOf, refused } from "./module.ts";
import type { Export, Module } from "./module.ts";
import { findMutation } from "./mutation.ts";
import { probe } from "./probe.ts";
import { findSetup } from "./setup.ts";

/** Evaluates one declaration, and says whether all of it folded. */
function initialise({ pattern, expression }: Initialiser, scope: Scope, context: Context): boolean {
  let refusal: Refusal | undefined;
  context.tolerated = undefined;
  try {
    assign(pattern, bound(evaluateDefinition(expression, scope, context), context), scope, context);
    refusal = context.tolerated;
  } catch (thrown) {
    refusal = asRefusal(thrown, scope, expression);
  }
  if (!refusal) return true;
  context.note(refusal);
  for (const name of namesIn(pattern))
    Object.assign(scope.names.get(name) as Binding, { ready: true, refusal });
  return false;
}

/** An export's binding, with a link that leads nowhere as a refusal. */
export function settledExport(exported: Export): Binding {
  try {
    return bindingOf(exported, exported.site);
  } catch (thrown) {
    if (thrown instanceof Refusal) return refused(thrown);
    throw thrown;
  }
}

function judgeExport(module: Module, name: string, exported: Export): void {
  const { refusal, value, owner } = settledExport(exported);
  if (owner && owner !== module && typeof value === "object" && !isCallable(value))
    module.captures.add(owner as Module);
  if (!refusal) return;
  if (refusal.site.source !== module.source)
    return module.refuse(refusal.through(`"${name}"`, exported.site));
  const { line, column } = locationOf(refusal.site);
  const reason = `"${name}" is not foldable: ${line}:${column} - ${refusal.reason}`;
  module.refuse(new Refusal(reason, refusal.site, { root: refusal.root }));
}

/** Evaluates the constants in order, and gives the expressions that didn't fold. */
function initialiseAll(module: Module, { scope, initialisers }: Outline, context: Context): Node[] {
  watchBirths((node) => {
    const { source, offset } = context.invocation as Site;
    module.births.push({ node, source, offset });
  });
  const unfolded = initialisers.filter((initialiser) => !initialise(initialiser, scope, context));
  watchBirths(null);
  return unfolded.map(({ expression }) => expression);
}

function functionsOf({ names }: Scope): Node[] {
  return [...names.values()].flatMap((binding) =>
    typeof binding === "object" && binding.value instanceof Closure ? binding.value.syntax : [],
  );
}

/** Evaluates a module's constants, once its imports are bound, and decides whether it folds. */
export function evaluateTopLevel(
  module: Module,
  outline: Outline,
  packageNames: ReadonlySet<string>,
  context: Context,
): void {
  const { scope, ignored } = outline;
  context.enter(module);
  const skipped = [...ignored, ...initialiseAll(module, outline, context)];
  for (const [name, exported] of module.exports) judgeExport(module, name, exported);
  if (skipped.length > 0) module.mutation = findMutation(skipped, scope, packageNames);
  module.effect ??= module.mutation;
  // What an export needs is no concern of the files that import only the other exports.
  for (const statement of module.refusal ? ignored : skipped)
    module.effect ??= findEffect(statement, scope, packageNames, context);
  module.doExportsFold = !module.refusal;
  if (!module.refusal && skipped.length > 0) module.setup ??= findSetup(skipped, scope);
  if (module.effect) module.refuse(module.effect);
  if (context.probes && skipped.length > 0)
    for (const code of [...skipped, ...functionsOf(scope)]) probe(code, scope, context);
}
