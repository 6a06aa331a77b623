/** Reduces what Azure answers about a resource to the types of its members. Text is the usual case, and is left out. */
import type { Result, ResultsTable } from "../src/tables.ts";
import { follow } from "./bicep-types.ts";
import type { TypeFile, TypeNode } from "./bicep-types.ts";
import { fieldsOf } from "./reduce.ts";

const SCALARS: Readonly<Record<string, Result>> = {
  BooleanType: "bool",
  IntegerType: "int",
  StringLiteralType: "string",
  StringType: "string",
};

/** Gathers the results of one provider. */
export class ResultReducer implements ResultsTable {
  readonly resources: Record<string, Record<string, Result>> = {};
  readonly records: Record<string, Result>[] = [];
  readonly #indexes = new Map<TypeNode, number>();

  add(type: string, file: TypeFile, resource: TypeNode): void {
    const functions = file
      .filter(({ resourceType, apiVersion }) => `${resourceType}@${apiVersion}` === resource.name)
      .map(({ name = "", output }) => [name.toLowerCase(), this.#result(file, [follow(file, output)])]);
    const reference = this.#result(file, [follow(file, resource.body)]);
    this.resources[type.toLowerCase()] = { ...Object.fromEntries(functions), reference };
  }

  /** Options that disagree leave the type open. */
  #result(file: TypeFile, options: readonly TypeNode[]): Result {
    const [first = "any", ...others] = options.map((node) => this.#option(file, node));
    return others.every((other) => JSON.stringify(other) === JSON.stringify(first)) ? first : "any";
  }

  #option(file: TypeFile, node: TypeNode): Result {
    if (node.$type === "ArrayType") return { list: this.#option(file, follow(file, node.itemType)) };
    if (node.$type.endsWith("ObjectType")) return this.#object(file, node);
    if (node.$type !== "UnionType") return SCALARS[node.$type] ?? "any";
    const options = Object.values(node.elements ?? []).map((link) => follow(file, link));
    return this.#result(file, options);
  }

  #object(file: TypeFile, node: TypeNode): Result {
    const known = this.#indexes.get(node);
    if (known !== undefined) return known;
    const fields = fieldsOf(file, [node]);
    const rest = follow(file, node.additionalProperties);
    if (fields.length === 0) return { map: rest === node ? "any" : this.#option(file, rest) };

    const record: Record<string, Result> = {};
    const index = this.records.push(record) - 1;
    this.#indexes.set(node, index);
    for (const { name, types } of fields) {
      const result = this.#result(file, types);
      if (result !== "string") record[name.toLowerCase()] = result;
    }
    return index;
  }
}
