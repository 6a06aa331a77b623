/** Reduces Bicep's types to shapes. */
import { capitalise, compilePattern, optionsOf } from "chant-host/lexicon-kit";
import type { RecordShape, Shape } from "chant-host/lexicon-kit";
import { PLACING } from "../src/tables.ts";
import type { ResourceSchema } from "../src/tables.ts";
import { follow } from "./bicep-types.ts";
import type { TypeFile, TypeNode } from "./bicep-types.ts";

const REQUIRED = 1;
const READ_ONLY = 2;
const EXTENSION_SCOPE = 16;
/** The build writes these itself, or a deployment ignores them. */
const NOT_ON_TOP = ["id", "type", "apiVersion", "etag", "properties"];

/** A member of an object, with its type in each variant that has it. */
interface Field {
  readonly name: string;
  readonly types: TypeNode[];
  isRequired: boolean;
  isReadOnly: boolean;
}

function variantsOf(file: TypeFile, node: TypeNode): TypeNode[] {
  if (node.$type !== "DiscriminatedObjectType") return [node];
  const variants = Object.values(node.elements ?? {}).map((link) => follow(file, link));
  return (variants.length > 0 ? variants : [node]).map((variant) => ({
    ...variant,
    properties: { ...node.baseProperties, ...variant.properties },
  }));
}

/** A shape can't choose by a discriminator, so variants merge, and only what all of them require is required. */
export function fieldsOf(file: TypeFile, nodes: readonly TypeNode[]): Field[] {
  const variants = nodes.flatMap((node) => variantsOf(file, node)).map(({ properties = {} }) => properties);
  const names = new Set(variants.flatMap((members) => Object.keys(members)));
  return [...names].map((name) => {
    const members = variants.flatMap((variant) => variant[name] ?? []);
    return {
      name,
      types: [...new Set(members.map(({ type }) => follow(file, type)))],
      isRequired: members.filter(({ flags }) => flags & REQUIRED).length === variants.length,
      isReadOnly: members.every(({ flags }) => flags & READ_ONLY),
    };
  });
}

function usablePattern(pattern: string | undefined): string | undefined {
  try {
    return pattern && compilePattern(pattern) && pattern;
  } catch {
    return undefined;
  }
}

function bounded(scalar: "string" | "number", min?: number, max?: number, pattern?: string): Shape {
  return (min ?? max ?? pattern) === undefined ? scalar : { scalar, min, max, pattern };
}

/** Azure marks most lists of words as open to others, by adding `string` to them. */
function union(shapes: readonly Shape[]): Shape {
  const all = shapes.flatMap(optionsOf);
  if (all.length === 0 || all.includes("any")) return "any";
  const words = all.flatMap((one) => (typeof one === "object" && "choices" in one ? one.choices : []));
  const others = all.filter((one) => typeof one !== "object" || !("choices" in one));
  const options: Shape[] = [...new Map(others.map((one) => [JSON.stringify(one), one])).values()];
  if (words.length > 0 && !all.includes("string")) options.push({ choices: [...new Set(words)] });
  return options.length === 1 ? (options[0] as Shape) : { oneOf: options };
}

/** Gathers the records of one provider. */
export class Reducer {
  readonly records: Record<string, RecordShape> = {};
  readonly #names = new Map<TypeNode, string>();

  resource(file: TypeFile, { name: dated = "", body, scopeType = 0 }: TypeNode): ResourceSchema {
    const outer = fieldsOf(file, [follow(file, body)]);
    const holder = outer.find(({ name }) => name === "properties");
    const inner = fieldsOf(file, holder?.types ?? []);
    const top = this.#record(
      file,
      outer.filter(({ name }) => !NOT_ON_TOP.includes(name)),
    );
    // Scope 0 is that of a type which may be put on anything.
    const scope: RecordShape["fields"] =
      scopeType === 0 || scopeType & EXTENSION_SCOPE ? { scope: "string" } : {};
    const placing = dated.startsWith("Microsoft.Resources/deployments@") ? PLACING : {};
    const isOpen = holder?.types.some((type) => type.$type === "AnyType" || type.additionalProperties);
    const readOnly = inner.filter(({ isReadOnly }) => isReadOnly);
    return {
      top: { ...top, fields: { ...top.fields, ...scope, ...placing } },
      properties: { ...this.#record(file, inner), rest: isOpen ? "any" : undefined },
      readOnly: readOnly.map(({ name }) => name),
    };
  }

  #record(file: TypeFile, all: readonly Field[]): RecordShape {
    const fields = all.filter(({ isReadOnly }) => !isReadOnly);
    const required = fields.filter(({ isRequired }) => isRequired).map(({ name }) => name);
    const shapes = fields.map(({ name, types }) => [
      name,
      union(types.map((type) => this.#shape(file, type))),
    ]);
    return { fields: Object.fromEntries(shapes), required: required.length > 0 ? required : undefined };
  }

  #shape(file: TypeFile, node: TypeNode): Shape {
    switch (node.$type) {
      case "BooleanType":
        return "boolean";
      // Bicep has no other type for a fraction, so this doesn't mean a whole number.
      case "IntegerType":
        return bounded("number", node.minValue, node.maxValue);
      case "StringType":
        return bounded("string", node.minLength, node.maxLength, usablePattern(node.pattern));
      case "StringLiteralType":
        return { choices: [node.value ?? ""] };
      case "ArrayType":
        return { list: this.#shape(file, follow(file, node.itemType)) };
      case "UnionType":
        return union(Object.values(node.elements ?? []).map((link) => this.#shape(file, follow(file, link))));
      case "ObjectType":
      case "DiscriminatedObjectType":
        return this.#object(file, node);
      default:
        return "any";
    }
  }

  #object(file: TypeFile, node: TypeNode): Shape {
    const known = this.#names.get(node);
    if (known !== undefined) return { record: known };
    const fields = fieldsOf(file, [node]);
    const rest = node.additionalProperties && follow(file, node.additionalProperties);
    if (fields.length === 0) return { map: rest && rest !== node ? this.#shape(file, rest) : "any" };

    const wanted = capitalise((node.name ?? "").replaceAll(/[^A-Za-z\d]/g, ""));
    let name = wanted;
    for (let count = 2; Object.hasOwn(this.records, name); count++) name = `${wanted}${count}`;
    this.#names.set(node, name);
    this.records[name] = { fields: {} };
    this.records[name] = { ...this.#record(file, fields), rest: rest ? "any" : undefined };
    return { record: name };
  }
}
