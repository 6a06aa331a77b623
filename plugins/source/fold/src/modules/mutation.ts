import { rootOf, unwrap, walk } from "chant-host/plugin-kit/typescript";
import type { CallExpression, Node } from "oxc-parser";
import { memberName } from "../../../shared/fold-subset.ts";
import { propagate } from "../authoring/composites.ts";
import { Closure, Refusal } from "../evaluate/scope.ts";
import type { Binding, Scope, Site } from "../evaluate/scope.ts";

const MUTATING_METHODS = new Set(
  `push pop shift unshift splice sort reverse fill copyWithin
   assign defineProperty defineProperties deleteProperty setPrototypeOf call apply bind`.split(/\s+/),
);
/** Writing to these changes nothing that a source declares. */
const AMBIENT = new Set(["globalThis", "global", "process"]);

export function lookUp(scope: Scope, node: Node): Binding | undefined {
  try {
    if (node.type !== "MemberExpression" || node.object.type !== "Identifier")
      return node.type === "Identifier" ? scope.find(node.name, node) : undefined;
    // A function of a namespace.
    const holder = Object(lookUp(scope, node.object)?.value) as object;
    return { ready: true, value: Reflect.get(holder, memberName(node) ?? "") };
  } catch (thrown) {
    if (thrown instanceof Refusal || thrown instanceof TypeError) return undefined;
    throw thrown;
  }
}

function writesThrough(target: Node): boolean {
  if (target.type === "ArrayPattern" || target.type === "ObjectPattern") return true;
  const root = rootOf(target);
  const isAmbient = root.type === "ThisExpression" || (root.type === "Identifier" && AMBIENT.has(root.name));
  return unwrap(target).type === "MemberExpression" && !isAmbient;
}

/** Whether a node can change what a later call does, whichever objects it names. */
function redefines(node: Node, scope: Scope): boolean {
  if (node.type === "CallExpression") return node.callee.type === "Identifier" && node.callee.name === "eval";
  if (node.type !== "AssignmentExpression") return false;
  const target = unwrap(node.left);
  if (target.type !== "MemberExpression") return lookUp(scope, target)?.value instanceof Closure;
  const holder = unwrap(target.object);
  return holder.type === "MemberExpression" && memberName(holder) === "prototype";
}

/** Looks for statements that both name a declared object and write to some object. */
class MutationSearch {
  write: Site | undefined;
  namesObject = false;
  readonly #packageNames: ReadonlySet<string>;
  readonly #seen = new Set<Closure>();

  constructor(packageNames: ReadonlySet<string>) {
    this.#packageNames = packageNames;
  }

  search(root: Node, scope: Scope, statement: Site): void {
    walk(root, (node) => {
      const isRedefinition = redefines(node, scope);
      if (isRedefinition || this.#writes(node, scope)) this.write ??= statement;
      const value = lookUp(scope, node)?.value;
      if (!(value instanceof Closure)) {
        this.namesObject ||= isRedefinition || (typeof value === "object" && value !== null);
      } else if (!this.#seen.has(value)) {
        this.#seen.add(value);
        this.search(value.syntax, value.scope, statement);
      }
    });
  }

  #writes(node: Node, scope: Scope): boolean {
    if (node.type === "AssignmentExpression") return writesThrough(node.left);
    if (node.type === "ForOfStatement" || node.type === "ForInStatement") return writesThrough(node.left);
    if (node.type === "UpdateExpression") return writesThrough(node.argument);
    if (node.type === "UnaryExpression") return node.operator === "delete" && writesThrough(node.argument);
    return node.type === "CallExpression" && this.#mayMutate(node, scope);
  }

  #mayMutate(node: CallExpression, scope: Scope): boolean {
    const callee = unwrap(node.callee);
    const root = rootOf(callee);
    const rootName = root.type === "Identifier" ? root.name : "";
    if (rootName === "Reflect" || this.#packageNames.has(rootName)) return true;
    // A class or another value that didn't fold has code that can't be searched.
    if (lookUp(scope, root)?.refusal) return true;
    if (callee.type === "MemberExpression") return MUTATING_METHODS.has(memberName(callee) ?? "");
    return lookUp(scope, callee)?.value === propagate;
  }
}

/**
 * Fold ignores statements that export nothing, which would lose `tags.team = "a"` in silence.
 * `packageNames` are the imports of packages, whose functions may do anything to their arguments.
 */
export function findMutation(
  ignored: readonly Node[],
  scope: Scope,
  packageNames: ReadonlySet<string>,
): Refusal | undefined {
  const search = new MutationSearch(packageNames);
  for (const node of ignored) search.search(node, scope, scope.site(node));
  if (!search.write || !search.namesObject) return undefined;
  return new Refusal("this statement may change a declared value, which only running can show", search.write);
}
