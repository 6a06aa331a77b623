import { namesIn, walk } from "@chant-host/lib/typescript-source";
import type { Node, VariableDeclaration } from "oxc-parser";
import type { Syntax } from "../syntax.ts";
import type { Problem } from "./rule.ts";

function targetOf(node: Node): Node | undefined {
  if (node.type === "UpdateExpression") return node.argument;
  const assigns = ["AssignmentExpression", "ForInStatement", "ForOfStatement"].includes(node.type);
  return assigns && "left" in node ? node.left : undefined;
}

/** Only at the top level, where `var` and `const` have the same scope. Names are compared as text, to be safe. */
function couldBeConstant(statement: VariableDeclaration, syntax: Syntax): boolean {
  const [parent] = syntax.ancestors(statement);
  if (parent?.type !== "Program" && parent?.type !== "ExportNamedDeclaration") return false;
  const names = new Set(statement.declarations.flatMap(({ id }) => namesIn(id)));
  let isConstant = statement.declarations.every(({ init }) => init !== null);
  for (const node of syntax.nodes) {
    const isRedeclared = node.type === "VariableDeclaration" && node.kind === "var" && node !== statement;
    const targets = isRedeclared ? node.declarations.map(({ id }) => id) : [targetOf(node)];
    for (const target of targets) {
      if (target)
        walk(target, (part) => void (isConstant &&= part.type !== "Identifier" || !names.has(part.name)));
    }
  }
  return isConstant;
}

export function mutableProblem(node: Node, statement: VariableDeclaration, syntax: Syntax): Problem {
  return {
    node,
    message: `"${statement.kind}" is mutable: only const is traceable`,
    makeConstant: couldBeConstant(statement, syntax) ? statement : undefined,
  };
}

/** The problem with an identifier that names a `let` or `var`. */
export function mutableReference(node: Node, syntax: Syntax): Problem | undefined {
  const declaration = syntax.declarationOf(node);
  if (declaration?.kind !== "variable" || declaration.statement.kind === "const") return undefined;
  return mutableProblem(node, declaration.statement, syntax);
}
