import { foreignValue, unexported } from "@chant-host/lib/lexicon/renderer";
import type { Dialect, Renderer } from "@chant-host/lib/lexicon/renderer";
import { nodeOf } from "chant-host/contracts/fold";
import type { IntrinsicNode, ResourceNode, ValueNode } from "chant-host/contracts/fold";
import { isJsonObject } from "chant-host/plugin";
import type { Json } from "chant-host/plugin";
import { CONDITION } from "./tables.ts";

export type AwsRenderer = Renderer<ValueNode>;

/** How many arguments each function takes, when that is fixed. */
const ARITY: Record<string, number> = { If: 3, Join: 2, Split: 2, Select: 2, Equals: 2, Not: 1 };

export const LOGICAL_ID = /^[A-Za-z\d]{1,255}$/;

/** CloudFormation allows only letters and digits, so `pool_0` is `pool0`. */
export function logicalId(name: string): string {
  return LOGICAL_ID.test(name) ? name : name.replaceAll(/[^A-Za-z\d]/g, "");
}

function idOf({ name, type, lexicon }: ResourceNode, renderer: AwsRenderer): string | undefined {
  if (lexicon !== "aws") return renderer.complain(foreignValue(`${lexicon} resource`, "aws"));
  return name === null ? renderer.complain(unexported(type)) : logicalId(name);
}

function getAtt(id: string | undefined, attribute: Json | undefined): Json | undefined {
  return id === undefined ? undefined : { "Fn::GetAtt": [id, attribute ?? ""] };
}

/** The name that `Fn::Sub` knows a reference by. */
function variableFor(value: Json): string | undefined {
  if (!isJsonObject(value)) return undefined;
  const { Ref, "Fn::GetAtt": attribute } = value;
  if (typeof Ref === "string") return Ref;
  const isLiteral = Array.isArray(attribute) && attribute.every((part) => typeof part === "string");
  return isLiteral ? attribute.join(".") : undefined;
}

/** A value that has no short form becomes a variable. Text stays text: `${!` is how `Fn::Sub` escapes `${`. */
function substitution([texts, ...values]: readonly unknown[], renderer: AwsRenderer): Json {
  const variables: Record<string, Json> = {};
  const spans = values.map((value, index) => {
    if (value == null) {
      const message = `span ${index + 1} of this Sub is ${String(value)}`;
      renderer.complain({ code: "value-invalid", message, remedy: "Check the spelling of the attribute." });
      return "";
    }
    const rendered = renderer.render(value) ?? "";
    if (typeof rendered !== "object") return String(rendered).replaceAll("${", "${!");
    const name = variableFor(rendered);
    if (name === undefined) variables[`span_${index + 1}`] = rendered;
    return `\${${name ?? `span_${index + 1}`}}`;
  });
  const text = (texts as string[]).map((part, index) => part + (spans[index] ?? "")).join("");
  return { "Fn::Sub": Object.keys(variables).length > 0 ? [text, variables] : text };
}

/** Writes references for a template whose entities have these logical ids. */
export class AwsDialect implements Dialect<ValueNode> {
  readonly nulls = "refuse";
  readonly nodeOf = nodeOf;

  /** Null when a transform makes further resources, so that any name may be right. */
  constructor(readonly ids: ReadonlySet<string> | null) {}

  /** Such as `{ "Fn::FindInMap": [...] }`, written out. */
  isExpression(value: unknown): boolean {
    if (!isJsonObject(value)) return false;
    const [key = "", other] = Object.keys(value);
    return other === undefined && (key === "Ref" || key.startsWith("Fn::"));
  }

  resolve(...[node, shape, renderer]: Parameters<Dialect<ValueNode>["resolve"]>): Json | undefined {
    switch (node.kind) {
      case "property":
        return renderer.render(node.props, shape);
      case "attribute":
        return getAtt(idOf(node.target, renderer), node.attribute);
      case "resource": {
        const id = idOf(node, renderer);
        return id && { [node.type === CONDITION ? "Condition" : "Ref"]: id };
      }
      case "intrinsic":
        if (node.lexicon === "aws") return this.#intrinsic(node, renderer);
        return renderer.complain(foreignValue(`${node.lexicon} expression`, "aws"));
      default:
        return renderer.complain(foreignValue(node.kind, "aws"));
    }
  }

  /** The logical id of an entity, given itself or by name. */
  target(value: unknown, renderer: AwsRenderer): string | undefined {
    const node = nodeOf(value);
    if (node?.kind === "resource") return idOf(node, renderer);
    const name = typeof value === "string" ? value : "";
    if (name.startsWith("AWS::")) return name;
    if (name !== "" && (this.ids?.has(logicalId(name)) ?? true)) return logicalId(name);
    const message = name ? `the template has nothing called "${name}"` : "this must name an entity";
    const remedy = renderer.suggest(name, this.ids ?? [], "Give an exported entity, or its name.");
    renderer.complain({ code: "reference-invalid", message, remedy });
    return name || undefined;
  }

  #intrinsic({ name, args }: IntrinsicNode, renderer: AwsRenderer): Json | undefined {
    const [first, second] = args;
    if (name === "Sub") return substitution(args, renderer);
    if (name === "Ref") return { Ref: this.target(first, renderer) };
    if (name === "GetAtt") return getAtt(this.target(first, renderer), renderer.render(second));
    if (name === "GetAZs") return { "Fn::GetAZs": renderer.render(first) ?? "" };
    if (name === "Base64" || name === "ImportValue")
      return { [`Fn::${name}`]: this.#argument(first, renderer) };

    const given = Array.from({ length: ARITY[name] ?? args.length }, (_unset, index) => args[index]);
    if (name === "If") given[0] = this.target(first, renderer) ?? "";
    if (name === "Select" && typeof first === "number") given[0] = String(first);
    return { [`Fn::${name}`]: given.map((argument) => this.#argument(argument, renderer)) };
  }

  #argument(value: unknown, renderer: AwsRenderer): Json {
    if (value != null) return renderer.render(value) ?? null;
    const remedy = "Give every argument. AWS.NoValue leaves a property out.";
    renderer.complain({ code: "value-invalid", message: "an argument of this function is missing", remedy });
    return null;
  }
}
