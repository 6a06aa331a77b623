/** What a template's references may name. */
import { nodeOf } from "chant-host/contracts/fold";
import type { Props, ResourceNode, ValueNode } from "chant-host/contracts/fold";
import { foreignValue, unexported } from "chant-host/lexicon-kit";
import type { Complaint, Renderer } from "chant-host/lexicon-kit";
import type { Json } from "chant-host/plugin";
import { mentionsIn } from "./functions.ts";
import type { Mention, Namespace } from "./functions.ts";
import { CONDITION, MAPPING, PARAMETER, PSEUDO_PARAMETERS, RULE } from "./tables.ts";
import type { KnownType } from "./tables.ts";

export type AwsRenderer = Renderer<ValueNode>;
export type Role = "resource" | "parameter" | "condition" | "mapping" | "rule";

export const LOGICAL_ID = /^[A-Za-z\d]{1,255}$/;

const ROLES: Readonly<Record<string, Role>> = {
  [PARAMETER]: "parameter",
  [CONDITION]: "condition",
  [MAPPING]: "mapping",
  [RULE]: "rule",
};
const TAKEN_BY: Readonly<Record<Namespace, readonly Role[]>> = {
  value: ["resource", "parameter"],
  resource: ["resource"],
  condition: ["condition"],
  mapping: ["mapping"],
};

/** The attributes of these types come from a template or a provider of the user's. */
const OPEN_TYPES = new Set([
  "AWS::CloudFormation::CustomResource",
  "AWS::CloudFormation::Stack",
  "AWS::ServiceCatalog::CloudFormationProvisionedProduct",
]);

/** CloudFormation allows only letters and digits, so `pool_0` is `pool0`. */
export function logicalId(name: string): string {
  return LOGICAL_ID.test(name) ? name : name.replaceAll(/[^A-Za-z\d]/g, "");
}

export function roleOf(type: string): Role {
  return ROLES[type] ?? "resource";
}

export function idFor(name: string, { attributes: { LogicalId } }: ResourceNode): string {
  return typeof LogicalId === "string" ? LogicalId : logicalId(name);
}

export function idOf(node: ResourceNode, renderer: AwsRenderer): string | undefined {
  const { name, type, lexicon } = node;
  if (lexicon !== "aws") return renderer.complain(foreignValue(`${lexicon} resource`, "aws"));
  return name === null ? renderer.complain(unexported(type)) : idFor(name, node);
}

/** A key that a function gives may be any. */
function lookupFault(name: string, mapping: Props, keys: readonly Json[]): Complaint | undefined {
  let candidates: unknown[] = [mapping];
  for (const key of keys) {
    const entries = candidates.flatMap((candidate) => Object.entries(Object(candidate) as Props));
    candidates = entries
      .filter(([written]) => typeof key === "object" || written === String(key))
      .map(([, value]) => value);
    if (candidates.length > 0 || typeof key === "object") continue;
    const remedy = `It has ${[...new Set(entries.map(([written]) => written))].join(", ")}.`;
    return { code: "reference-invalid", message: `the mapping "${name}" has no "${String(key)}"`, remedy };
  }
  return undefined;
}

export class References {
  /** By role, and then by logical id. */
  readonly #declared = new Map<Role, Map<string, ResourceNode | null>>();
  readonly #known: (type: string) => KnownType | undefined;
  /** A transform or a module makes further resources, so any name may be right. */
  isOpen = false;

  constructor(known: (type: string) => KnownType | undefined) {
    this.#known = known;
    for (const name of PSEUDO_PARAMETERS) this.declare("parameter", `AWS::${name}`, null);
  }

  declare(role: Role, id: string, node: ResourceNode | null): void {
    const ids = this.#declared.get(role) ?? new Map<string, ResourceNode | null>();
    this.#declared.set(role, ids.set(id, node));
  }

  /** Null for one that is no entity, and undefined if there is none. */
  find(role: Role, id: string): ResourceNode | null | undefined {
    return this.#declared.get(role)?.get(id);
  }

  /** The logical id of an entity, given itself or by name. */
  target(value: unknown, renderer: AwsRenderer): string | undefined {
    const node = nodeOf(value);
    if (node?.kind === "resource") return idOf(node, renderer);
    if (typeof value !== "string" || value === "") {
      const remedy = "Give an exported entity, or its name.";
      return renderer.complain({ code: "reference-invalid", message: "this must name an entity", remedy });
    }
    const id = logicalId(value);
    return this.#rolesOf(value).length === 0 && this.#rolesOf(id).length > 0 ? id : value;
  }

  /** Checks each name that a part of the template mentions, however the source wrote it. */
  check(item: Json, renderer: AwsRenderer): void {
    for (const mention of mentionsIn(item)) {
      const complaint = this.#faultOf(mention, renderer);
      if (complaint)
        renderer.complain(complaint, ...mention.path.slice(mention.path[0] === "Properties" ? 1 : 0));
    }
  }

  #rolesOf(id: string): Role[] {
    return [...this.#declared].filter(([, ids]) => ids.has(id)).map(([role]) => role);
  }

  #faultOf({ namespace, name, attribute, keys = [] }: Mention, renderer: AwsRenderer): Complaint | undefined {
    const wanted = TAKEN_BY[namespace];
    const mapping = namespace === "mapping" && this.find("mapping", name);
    if (mapping) return this.isOpen ? undefined : lookupFault(name, mapping.props, keys);
    if (wanted.some((role) => this.find(role, name) !== undefined))
      return attribute === undefined ? undefined : this.#attributeFault(name, attribute, renderer);
    if (this.isOpen) return undefined;
    const [role] = this.#rolesOf(name);
    if (role)
      return {
        code: "reference-invalid",
        message: `"${name}" is a ${role}`,
        remedy: `Give a ${wanted.join(" or a ")}.`,
      };
    const names = wanted.flatMap((one) => [...(this.#declared.get(one)?.keys() ?? [])]);
    const remedy = renderer.suggest(
      name,
      names,
      "Give an exported entity, or its name. In a Sub, `${!` keeps `${` as text.",
    );
    return { code: "reference-invalid", message: `the template has nothing called "${name}"`, remedy };
  }

  #attributeFault(id: string, attribute: string, renderer: AwsRenderer): Complaint | undefined {
    const type = this.find("resource", id)?.type ?? "";
    const known = OPEN_TYPES.has(type) ? undefined : this.#known(type);
    if (!known || known.schema.transform) return undefined;
    const { attributes, props } = known.schema;
    if (attributes.includes(attribute)) return undefined;
    const isAtOrBelow = (name: string): boolean => `${attribute}.`.startsWith(`${name}.`);
    if (attributes.some(isAtOrBelow)) return undefined;

    // Some types also answer for their properties and `Id`, which their schemas don't say.
    const mayExist = ["Id", ...Object.keys(known.records[props]?.fields ?? {})].some(isAtOrBelow);
    return {
      code: "attribute-unknown",
      severity: mayExist ? "warning" : "error",
      message: `the schema of ${type} has no attribute "${attribute}"`,
      remedy: renderer.suggest(attribute, attributes, `It has ${attributes.join(", ") || "none"}.`),
    };
  }
}
