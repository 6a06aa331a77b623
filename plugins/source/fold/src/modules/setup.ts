/** No folded value can depend on `dotenv.config()` or `process.env.STAGE = "prod"`, but a file that runs can. */
import { walk } from "chant-host/plugin-kit/typescript";
import type { Node } from "oxc-parser";
import { Closure } from "../evaluate/scope.ts";
import type { Refusal, Scope } from "../evaluate/scope.ts";
import { AMBIENT, lookUp } from "./mutation.ts";

export const SETS_UP = "may set variables or globals for the code that runs";

/** The first of these statements that names a package or the process, itself or through a function. */
export function findSetup(
  statements: readonly Node[],
  top: Scope,
  packageNames: ReadonlySet<string>,
): Refusal | undefined {
  const seen = new Set<Closure>();
  function reachesOut(root: Node, scope: Scope): boolean {
    let isFound = false;
    walk(root, (node) => {
      isFound ||= node.type === "Identifier" && (AMBIENT.has(node.name) || packageNames.has(node.name));
      const value = lookUp(scope, node)?.value;
      if (value instanceof Closure && !seen.has(value)) {
        seen.add(value);
        isFound ||= reachesOut(value.syntax, value.scope);
      }
      return !isFound;
    });
    return isFound;
  }
  const statement = statements.find((candidate) => reachesOut(candidate, top));
  return statement && top.refusal(statement, `this statement ${SETS_UP}`);
}
