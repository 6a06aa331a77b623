import { unwrap } from "chant-host/plugin-kit/typescript";
import type {
  CallExpression,
  MemberExpression,
  NewExpression,
  Node,
  TaggedTemplateExpression,
} from "oxc-parser";
import { isFunctionSyntax, memberName, staticKey } from "../../../shared/fold-subset.ts";
import type { ValuePath } from "../../contract.ts";
import { Composite, isCompositeDefinition, resource, withDefaults } from "../authoring/composites.ts";
import { missingMember } from "../authoring/closed.ts";
import { known } from "../authoring/deploy-time.ts";
import { SourceFault } from "../authoring/fault.ts";
import { abilitiesOf } from "../authoring/library.ts";
import { asRefusal } from "./context.ts";
import type { Context } from "./context.ts";
import { evaluateAny, evaluateDefinition, evaluatePart, requireShape } from "./expressions.ts";
import { callFactory, callFunction } from "./functions.ts";
import { evaluateEmbedded } from "./literals.ts";
import { CUT, evaluateReceiver, requireReceiver } from "./members.ts";
import { callBuiltIn, isBuiltInReceiver, writtenMethod } from "./methods.ts";
import type { Native } from "./methods.ts";
import { Closure, Refusal, shipped } from "./scope.ts";
import type { Binding, Scope } from "./scope.ts";

/** Those of chant's own helpers that may be handed a function. */
const TAKE_FUNCTIONS = new Set<unknown>([Composite, withDefaults, resource]);

function textOf(node: Node, scope: Scope): string {
  return scope.source.text.slice(node.start, node.end);
}

function requireOutsideFunction(what: string, node: Node, scope: Scope): void {
  if (scope.kind === "function") throw scope.refusal(node, `${what} does not fold inside a project function`);
}

function evaluateArguments(nodes: readonly Node[], scope: Scope, context: Context): unknown[] {
  return nodes.map((node) => evaluateEmbedded(node, scope, context));
}

/** Runs code of a library or of the engine. */
function invoke(node: Node, scope: Scope, context: Context, work: () => unknown): unknown {
  const { tracer } = context;
  const site = scope.site(node);
  if (!shipped.has(site.source)) context.invocation = site;
  try {
    const value = work();
    if (tracer) tracer.born(value, (tracer.last = site));
    return value;
  } catch (thrown) {
    throw asRefusal(thrown, scope, node);
  }
}

/** The deepest part of a literal that a path leads to. */
function writtenAt(node: Node, [key, ...rest]: ValuePath): Node {
  const literal = unwrap(node.type === "Property" ? node.value : node);
  let part: Node | null | undefined;
  if (literal.type === "ObjectExpression")
    part = literal.properties.findLast(
      (one) => one.type === "Property" && staticKey(one.key, one.computed) === key,
    );
  else if (
    literal.type === "ArrayExpression" &&
    !literal.elements.some((one) => one?.type === "SpreadElement")
  )
    part = literal.elements[Number(key)];
  return part ? writtenAt(part, rest) : node;
}

/** Puts a composite's complaint about one of its props where that is written. */
function blamingProps({ arguments: [props] }: CallExpression, scope: Scope, work: () => unknown): unknown {
  try {
    return work();
  } catch (thrown) {
    const path = thrown instanceof SourceFault ? thrown.detail.path : undefined;
    throw props && path ? asRefusal(thrown, scope, writtenAt(props, path)) : thrown;
  }
}

/** Says which call a refusal in someone's body came through. */
function within(name: string, node: Node, scope: Scope, work: () => unknown): unknown {
  try {
    return work();
  } catch (thrown) {
    throw thrown instanceof Refusal ? thrown.through(`call to "${name}"`, scope.site(node)) : thrown;
  }
}

function callClosure(callee: Closure, node: CallExpression, scope: Scope, context: Context): unknown {
  const isShipped = shipped.has(callee.scope.source);
  const args = node.arguments.map((argument): Binding => {
    const takesFunction = isShipped && isFunctionSyntax(unwrap(argument));
    const value = (takesFunction ? evaluateDefinition : evaluatePart)(argument, scope, context);
    return { ready: true, value, origin: context.tracer?.last };
  });
  if (isShipped && !shipped.has(scope.source)) context.invocation = scope.site(node);
  return within(textOf(node.callee, scope), node, scope, () => callFunction(callee, args, context));
}

/** A library gets a project's function as one that interprets it. */
function factoryArgument(node: Node, scope: Scope, context: Context): unknown {
  const value = evaluateDefinition(node, scope, context);
  if (value instanceof Closure) return (...args: unknown[]) => callFactory(value, args, context);
  const isOpaque = typeof value === "function" && abilitiesOf(value) && !isCompositeDefinition(value);
  // `resource` takes a class, which can only be constructed.
  if (isOpaque && !Object.hasOwn(value, "prototype"))
    throw scope.refusal(node, `"${textOf(node, scope)}" can't be passed as a function`);
  return value;
}

function callValue(callee: unknown, node: CallExpression, scope: Scope, context: Context): unknown {
  if (callee instanceof Closure) return callClosure(callee, node, scope, context);
  const name = textOf(node.callee, scope);
  if (typeof callee !== "function") throw scope.refusal(node, `"${name}" is not a function`);
  if (isCompositeDefinition(callee)) {
    const args = evaluateArguments(node.arguments, scope, context);
    const call = (): unknown => blamingProps(node, scope, () => callee(...args));
    return invoke(node, scope, context, () => within(name, node, scope, call));
  }
  if (!abilitiesOf(callee)?.has("call"))
    throw scope.refusal(node, `call to "${name}" is not foldable: it is no registered helper or intrinsic`);
  requireOutsideFunction(`the registered call "${name}"`, node, scope);
  const args =
    TAKE_FUNCTIONS.has(callee) || abilitiesOf(callee)?.has("callback")
      ? node.arguments.map((argument) => factoryArgument(argument, scope, context))
      : evaluateArguments(node.arguments, scope, context);
  return invoke(node, scope, context, () => callee(...args));
}

function callMethod(callee: MemberExpression, node: CallExpression, scope: Scope, context: Context): unknown {
  requireShape(callee, scope);
  const found = evaluateReceiver(callee, scope, context);
  if (found === CUT) return CUT;
  const name = memberName(callee) as string;
  const receiver = requireReceiver(known(found), name, callee, scope);
  if (node.optional && Reflect.get(Object(receiver) as object, name) == null) return CUT;

  const method = isBuiltInReceiver(receiver) ? undefined : writtenMethod(receiver, name);
  const isExport = typeof method === "function" && (abilitiesOf(method) || isCompositeDefinition(method));
  if (isExport || method instanceof Closure) return callValue(method, node, scope, context);

  const args = evaluateArguments(node.arguments, scope, context);
  return invoke(node, scope, context, () => {
    if (isBuiltInReceiver(receiver)) return callBuiltIn(receiver, name, args, node, scope, context);
    if (typeof method === "function") return Reflect.apply(method as Native, receiver, args);
    throw (
      missingMember(receiver, name) ?? scope.refusal(node, `the method "${name}" does not fold on this value`)
    );
  });
}

export function evaluateCall(node: CallExpression, scope: Scope, context: Context): unknown {
  const callee = unwrap(node.callee);
  if (callee.type === "MemberExpression") return callMethod(callee, node, scope, context);
  const value = evaluateAny(callee, scope, context);
  return value === CUT || (node.optional && value == null) ? CUT : callValue(value, node, scope, context);
}

export function evaluateNew(node: NewExpression, scope: Scope, context: Context): unknown {
  requireOutsideFunction("new", node, scope);
  const Class = evaluateAny(node.callee, scope, context);
  if (typeof Class !== "function" || abilitiesOf(Class)?.has("call"))
    throw scope.refusal(node, `"${textOf(node.callee, scope)}" is not a class of a lexicon`);
  const args = evaluateArguments(node.arguments, scope, context);
  return invoke(node, scope, context, () => Reflect.construct(Class, args));
}

export function evaluateTag(node: TaggedTemplateExpression, scope: Scope, context: Context): unknown {
  requireOutsideFunction("a tagged template", node, scope);
  const name = textOf(node.tag, scope);
  const isUnresolved = node.tag.type === "Identifier" && !scope.find(name, node);
  const tag = !isUnresolved && evaluateAny(node.tag, scope, context);
  if (typeof tag !== "function" || !abilitiesOf(tag)?.has("tag"))
    throw scope.refusal(node, `unregistered tagged template intrinsic: ${name}\`...\``);
  const { quasis, expressions } = node.quasi;
  const strings = quasis.map(({ value }) => value.cooked ?? undefined);
  Object.defineProperty(strings, "raw", { value: quasis.map(({ value }) => value.raw) });
  const args = evaluateArguments(expressions, scope, context);
  return invoke(node, scope, context, () => tag(strings, ...args));
}
