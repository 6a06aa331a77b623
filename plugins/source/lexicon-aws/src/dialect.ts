import { nodeOf } from "chant-host/contracts/fold";
import type { IntrinsicNode, ResourceNode, ValueNode } from "chant-host/contracts/fold";
import { foreignValue, optionsOf, structureWanted, wantedOf } from "chant-host/lexicon-kit";
import type { Dialect, PlainShape, Shape } from "chant-host/lexicon-kit";
import { isJsonObject } from "chant-host/plugin";
import type { Json } from "chant-host/plugin";
import { isRainDirective } from "./functions.ts";
import { jsonText, LIST_FUNCTIONS } from "./json-text.ts";
import { idOf } from "./references.ts";
import type { AwsRenderer, References } from "./references.ts";
import { ARN, CONDITION, MAPPING } from "./tables.ts";

/** How many arguments each function takes, when that is fixed. */
const ARITY: Record<string, number> = { If: 3, Join: 2, Split: 2, Select: 2, Equals: 2, Not: 1, Cidr: 3 };

/** A `Ref` to one of these gives its name or its URL. */
const NOT_KNOWN_BY_ARN = new Set([
  "AWS::DynamoDB::Table",
  "AWS::IAM::Role",
  "AWS::IAM::User",
  "AWS::Kinesis::Stream",
  "AWS::Lambda::Function",
  "AWS::Logs::LogGroup",
  "AWS::S3::Bucket",
  "AWS::SQS::Queue",
]);

function wantsArn(shape: PlainShape): boolean {
  if (typeof shape === "string" || !("scalar" in shape)) return false;
  const refusesNames =
    /arn:/.test(shape.pattern ?? "") && wantedOf("samplename", { ...shape, min: 0 }, "both") !== undefined;
  return shape.meaning === ARN || refusesNames;
}

function reference(node: ResourceNode, shape: Shape, renderer: AwsRenderer): Json | undefined {
  const id = idOf(node, renderer);
  if (id !== undefined && NOT_KNOWN_BY_ARN.has(node.type) && optionsOf(shape).some(wantsArn)) {
    const message = `an ARN is needed here, and a reference to ${node.type} gives none`;
    renderer.complain({ code: "property-type", message, remedy: `Write ${node.name}.Arn.` });
  }
  return id && { [node.type === CONDITION ? "Condition" : "Ref"]: id };
}

function getAtt(id: string | undefined, attribute: Json): Json | undefined {
  return id === undefined ? undefined : { "Fn::GetAtt": [id, attribute] };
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
      renderer.complain({ code: "value-invalid", message, remedy: "Give it a value." });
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

/** Writes references and intrinsics. */
export class AwsDialect implements Dialect<ValueNode> {
  readonly nulls = "refuse";
  readonly coerces = "both";
  readonly nodeOf = nodeOf;

  constructor(readonly references: References) {}

  /** A function that is written out, or a dynamic reference. A transform's key may stand among others. */
  isExpression(value: unknown): boolean {
    if (typeof value === "string") return value.includes("{{resolve:");
    if (!isJsonObject(value)) return false;
    const keys = Object.keys(value);
    return (
      (keys.length === 1 && keys[0] === "Ref") ||
      keys.some((key) => key.startsWith("Fn::") || isRainDirective(key))
    );
  }

  resolve(...[node, shape, renderer]: Parameters<Dialect<ValueNode>["resolve"]>): Json | undefined {
    switch (node.kind) {
      case "property":
        return renderer.render(node.props, shape);
      case "attribute":
        return getAtt(idOf(node.target, renderer), node.attribute);
      case "resource":
        return reference(node, shape, renderer);
      case "intrinsic":
        if (node.lexicon === "aws") return this.#intrinsic(node, shape, renderer);
        return renderer.complain(foreignValue(`${node.lexicon} expression`, "aws"));
      default:
        return renderer.complain(foreignValue(node.kind, "aws"));
    }
  }

  #intrinsic({ name, args }: IntrinsicNode, shape: Shape, renderer: AwsRenderer): Json | undefined {
    const [first, second] = args;
    const { references } = this;
    const takesList = optionsOf(shape).some(
      (option) => option === "any" || structureWanted(option) === "a list",
    );
    if (LIST_FUNCTIONS.has(`Fn::${name}`) && !takesList) {
      const remedy = "Pass it as the whole list, or pick an item with Select.";
      renderer.complain({
        code: "property-type",
        message: `${name} gives a list, and none is taken here`,
        remedy,
      });
    }
    switch (name) {
      case "Sub":
        return substitution(args, renderer);
      case "JsonText":
        return jsonText(this.#argument(first, renderer), references, renderer);
      case "Ref":
        return { Ref: references.target(first, renderer) };
      case "GetAtt":
        return getAtt(references.target(first, renderer), this.#argument(second, renderer));
      case "GetAZs":
        return { "Fn::GetAZs": renderer.render(first) ?? "" };
      case "Base64":
      case "ImportValue":
        return { [`Fn::${name}`]: this.#argument(first, renderer) };
    }

    const given = Array.from({ length: ARITY[name] ?? args.length }, (_unset, index) => args[index]);
    const isMapping =
      name === "FindInMap" &&
      (typeof first === "string" || (nodeOf(first) as ResourceNode | undefined)?.type === MAPPING);
    if (name === "If" || isMapping) given[0] = references.target(first, renderer) ?? "";
    if (name === "Select" && typeof first === "number") given[0] = String(first);
    // Leaving an item out would move the ones after it.
    if (name === "Select" && Array.isArray(second) && second.includes(undefined))
      this.#argument(undefined, renderer);
    const shapeAt = (index: number): Shape => (name === "If" && index > 0 ? shape : "any");
    return {
      [`Fn::${name}`]: given.map((argument, index) => this.#argument(argument, renderer, shapeAt(index))),
    };
  }

  #argument(value: unknown, renderer: AwsRenderer, shape: Shape = "any"): Json {
    if (value != null) return renderer.render(value, shape) ?? null;
    const remedy = "Give every argument. AWS.NoValue leaves a property out.";
    renderer.complain({ code: "value-invalid", message: "an argument of this function is missing", remedy });
    return null;
  }
}
