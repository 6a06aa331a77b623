/** No folded value can depend on `dotenv.config()` or `process.env.STAGE = "prod"`, but a file that runs can. */
import { rootOf, walk } from "chant-host/plugin-kit/typescript";
import type { Node } from "oxc-parser";
import type { Refusal, Scope } from "../evaluate/scope.ts";
import { calleeName } from "../evaluate/sealed-parts.ts";

export const SETS_UP = "may set variables or globals for the code that runs";

const ACTS = new Set(["NewExpression", "ImportExpression", "AssignmentExpression"]);

function acts(node: Node): boolean {
  if (node.type === "UnaryExpression") return node.operator === "delete";
  if (node.type !== "CallExpression") return ACTS.has(node.type);
  if (calleeName(node.callee) === "process.exit") return false;
  const root = rootOf(node.callee);
  return root.type !== "Identifier" || root.name !== "console";
}

/** The first of the statements that fold skips which does more than print or stop. */
export function findSetup(statements: readonly Node[], scope: Scope): Refusal | undefined {
  const statement = statements.find((candidate) => {
    let isFound = false;
    walk(candidate, (node) => {
      isFound ||= acts(node);
      return !isFound && node.type !== "ClassDeclaration" && node.type !== "ThrowStatement";
    });
    return isFound;
  });
  return statement && scope.refusal(statement, `this statement ${SETS_UP}`);
}
