import { describeSyntax } from "@chant-host/lib/fold-subset";
import { namesIn } from "@chant-host/lib/typescript-source";
import type { Node } from "oxc-parser";
import type { Context } from "./context.ts";
import { evaluate, evaluateDefinition } from "./expressions.ts";
import { MAX_FUNCTION_CALL_DEPTH, MAX_INTERPRETATION_DEPTH } from "./limits.ts";
import { assign, bound } from "./patterns.ts";
import { Scope } from "./scope.ts";
import type { Binding, Closure } from "./scope.ts";

const ABSENT: Binding = { ready: true, value: undefined };
const TYPE_DECLARATIONS = new Set(["TSTypeAliasDeclaration", "TSInterfaceDeclaration", "EmptyStatement"]);

function declare(pattern: Node, scope: Scope): void {
  for (const name of namesIn(pattern)) scope.names.set(name, { ready: false, value: undefined });
}

/** A body is `const` declarations, and at most one `return` at the end. */
function evaluateBlock(statements: readonly Node[], scope: Scope, context: Context): unknown {
  const last = statements.at(-1);
  const declarators = statements.flatMap((statement) => {
    if (statement.type === "VariableDeclaration" && statement.kind === "const") return statement.declarations;
    if (TYPE_DECLARATIONS.has(statement.type) || (statement === last && last.type === "ReturnStatement"))
      return [];
    const what = statement.type === "VariableDeclaration" ? statement.kind : describeSyntax(statement);
    throw scope.refusal(statement, `${what} is not supported: a body is const declarations and one return`);
  });
  for (const { id } of declarators) declare(id, scope);
  for (const { id, init } of declarators)
    assign(id, bound(evaluateDefinition(init as Node, scope, context), context), scope, context);
  return last?.type === "ReturnStatement" && last.argument
    ? evaluate(last.argument, scope, context)
    : undefined;
}

function interpret(
  closure: Closure,
  kind: Scope["kind"],
  args: readonly Binding[],
  context: Context,
): unknown {
  const { syntax } = closure;
  const { body } = syntax;
  const scope = new Scope(closure.scope.source, kind, closure.scope);
  if (syntax.async || syntax.generator || !body)
    throw scope.refusal(syntax, "async functions and generators are not supported");
  if (syntax.type === "FunctionExpression" && syntax.id)
    scope.names.set(syntax.id.name, { ready: true, value: closure });

  const parameters = (syntax.params as Node[]).filter(
    (node) => node.type !== "Identifier" || node.name !== "this",
  );
  for (const parameter of parameters) declare(parameter, scope);
  for (const [index, parameter] of parameters.entries())
    assign(parameter, args[index] ?? ABSENT, scope, context);
  if (body.type !== "BlockStatement") return evaluate(body, scope, context);
  return evaluateBlock(body.body, new Scope(scope.source, kind, scope), context);
}

export function callFunction(closure: Closure, args: readonly Binding[], context: Context): unknown {
  if (context.functionDepth === MAX_FUNCTION_CALL_DEPTH)
    throw closure.scope.refusal(
      closure.syntax,
      `call depth exceeded ${MAX_FUNCTION_CALL_DEPTH}: is it recursive?`,
    );
  context.functionDepth++;
  try {
    return interpret(closure, "function", args, context);
  } finally {
    context.functionDepth--;
  }
}

/** Interprets the factory of a composite, in which resources may be made. */
export function callFactory(closure: Closure, props: unknown, context: Context): unknown {
  if (context.factoryDepth === MAX_INTERPRETATION_DEPTH) {
    const reason = `composite interpretation depth exceeded ${MAX_INTERPRETATION_DEPTH}: is it recursive?`;
    throw closure.scope.refusal(closure.syntax, reason);
  }
  context.factoryDepth++;
  try {
    return interpret(closure, "factory", [bound(props, context)], context);
  } finally {
    context.factoryDepth--;
  }
}
