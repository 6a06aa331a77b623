import type { LogicalExpression, Node, TemplateLiteral } from "oxc-parser";
import { memberName } from "../../../shared/fold-subset.ts";
import { endsInLoneDollar } from "../authoring/seals.ts";

export interface SealedPart {
  readonly part: Node;
  /** An export of `authoring/seals.ts`. */
  readonly seal: "tested" | "read" | "measured" | "spread" | "afterDollar";
}

/** The engine's functions that depend on what their first two arguments hold. */
const READERS = new Set(
  `Number BigInt parseInt parseFloat isNaN isFinite btoa atob encodeURI encodeURIComponent decodeURI decodeURIComponent
   Object.is Object.keys Object.hasOwn Number.parseInt Number.parseFloat Buffer.from Buffer.byteLength JSON.parse
   Array.from URL url.URL URL.parse URL.canParse basename dirname extname path.basename path.dirname path.extname`.split(
    /\s+/,
  ),
);

/** In `v && typeof v === "object"` and `!v || typeof v !== "object"`, the first test is only for null. */
function isNullGuard({ left, right }: LogicalExpression): boolean {
  const guarded = left.type === "UnaryExpression" && left.operator === "!" ? left.argument : left;
  const asked = right.type === "BinaryExpression" ? right.left : right;
  if (asked.type !== "UnaryExpression" || asked.operator !== "typeof") return false;
  return guarded.type === "Identifier" && calleeName(asked.argument) === guarded.name;
}

/** The `!v` of such guards, which are met after the expression that holds them. */
const nullGuards = new WeakSet<Node>();

/** Such as `Boolean` or `JSON.stringify`. */
export function calleeName(callee: Node): string {
  if (callee.type === "Identifier") return callee.name;
  const isSimple = callee.type === "MemberExpression" && callee.object.type === "Identifier";
  return isSimple ? `${calleeName(callee.object)}.${memberName(callee)}` : "";
}

function isHashUpdate(callee: Node): boolean {
  if (callee.type !== "MemberExpression" || memberName(callee) !== "update") return false;
  const { object } = callee;
  if (object.type !== "CallExpression") return /hash|hmac/i.test(calleeName(object));
  return /createH(ash|mac)$/.test(calleeName(object.callee)) || isHashUpdate(object.callee);
}

export function followsDollar({ quasis }: TemplateLiteral, span: number): boolean {
  return endsInLoneDollar(quasis[span]?.value.cooked ?? "");
}

function each(seal: SealedPart["seal"], ...parts: (Node | null | undefined)[]): SealedPart[] {
  const isOperand = ({ type }: Node): boolean =>
    !/^(Literal|Super|SpreadElement|PrivateIdentifier)$/.test(type);
  return parts.flatMap((part) => (part && isOperand(part) ? { part, seal } : []));
}

/** The operands of a node that must each pass a seal. */
export function sealedParts(node: Node): SealedPart[] {
  switch (node.type) {
    case "IfStatement":
    case "WhileStatement":
    case "DoWhileStatement":
    case "ForStatement":
    case "ConditionalExpression":
      return each("tested", node.test);
    case "LogicalExpression":
      if (!isNullGuard(node)) return node.operator === "??" ? [] : each("tested", node.left);
      nullGuards.add(node.left);
      return [];
    case "UnaryExpression":
      if (node.operator === "!") return nullGuards.has(node) ? [] : each("tested", node.argument);
      return "+-~".includes(node.operator) ? each("read", node.argument) : [];
    case "BinaryExpression":
      if (node.operator === "in") return each("read", node.left);
      return /^([%&|^]|\*\*|<<|>>>?)$/.test(node.operator) ? each("read", node.left, node.right) : [];
    case "SwitchStatement":
      return each("read", node.discriminant, ...node.cases.map(({ test }) => test));
    case "TemplateLiteral":
      return each("afterDollar", ...node.expressions.filter((_span, index) => followsDollar(node, index)));
    case "SpreadElement":
      return each("spread", node.argument);
    case "ForOfStatement":
    case "ForInStatement":
      return each("spread", node.right);
    case "MemberExpression":
      if (node.computed) return [...each("measured", node.object), ...each("read", node.property)];
      return memberName(node) === "length" ? each("measured", node.object) : [];
    case "NewExpression":
    case "CallExpression": {
      const name = calleeName(node.callee);
      if (isHashUpdate(node.callee)) return each("read", node.arguments[0]);
      if (name === "Boolean") return each("tested", node.arguments[0]);
      return READERS.has(name) ? each("read", ...node.arguments.slice(0, 2)) : [];
    }
    default:
      return [];
  }
}
