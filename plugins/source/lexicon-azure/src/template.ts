import type { BuiltItem, LexiconInput, LexiconOutput, Ownership } from "chant-host/contracts/build";
import type { OutputNode, ResourceNode, ValuePath } from "chant-host/contracts/fold";
import { Cursor, isLiteralSecret, nameClash, objectOf, Renderer } from "chant-host/lexicon-kit";
import type { Records, TableReader } from "chant-host/lexicon-kit";
import type { JsonObject } from "chant-host/plugin";
import { Dependencies } from "./dependencies.ts";
import { ArmDialect } from "./dialect.ts";
import type { ArmRenderer, Target } from "./dialect.ts";
import { callsIn, sourcePath } from "./expressions.ts";
import { renderOutput } from "./outputs.ts";
import { renderParameter } from "./parameters.ts";
import { renderResource } from "./resources.ts";
import { ResultTypes } from "./result-types.ts";
import { DEFAULT_TAGS, PARAMETER } from "./tables.ts";
import { isExpression, written } from "./terms.ts";
import type { Term } from "./terms.ts";

const SCHEMA = "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#";
const OUTPUT = "Azure::Output";
const TAG: Records = { Tag: { fields: { key: "string", value: "string" }, required: ["key", "value"] } };

interface Declared {
  readonly name: string;
  readonly node: ResourceNode;
}

function ownershipTags(ownership: Ownership | null): JsonObject {
  if (!ownership) return {};
  return { "chant-managed-by": "chant", "chant-stack": ownership.stack, "chant-env": ownership.env };
}

function holdsSecret(resource: JsonObject): boolean {
  const isSecret = ({ key, text }: Cursor): boolean =>
    !isExpression(text) && isLiteralSecret(String(key), text);
  return (
    String(resource.type).endsWith("/secrets") || new Cursor(resource.properties).strings().some(isSecret)
  );
}

function section(entries: ReadonlyMap<string, JsonObject>): JsonObject | undefined {
  return entries.size > 0 ? Object.fromEntries(entries) : undefined;
}

class Template {
  readonly items: BuiltItem[] = [];
  readonly parameters = new Map<string, JsonObject>();
  readonly resources: JsonObject[] = [];
  readonly outputs = new Map<string, JsonObject>();
  readonly #targets: Target[] = [];
  readonly #types: ResultTypes;
  readonly #input: LexiconInput;
  readonly #dialect: ArmDialect;

  constructor(input: LexiconInput, tables: TableReader) {
    this.#input = input;
    this.#dialect = new ArmDialect(tables);
    this.#types = new ResultTypes(tables, this.parameters, this.#targets);
  }

  addParameters(declared: readonly Declared[]): void {
    const rendered = declared.map(({ name, node }) => {
      const renderer = this.#renderer(name);
      const value = renderParameter(node, renderer);
      this.#addParameter(name, value, renderer);
      return { value, renderer };
    });
    // One's default may read another.
    for (const { value, renderer } of rendered) this.#calls(value, renderer);
  }

  sharedTags(markers: readonly Declared[]): JsonObject {
    const tags = markers.flatMap(({ name, node }) => {
      return [this.#renderer(name, TAG).render(node.props.tags ?? [], { list: { record: "Tag" } })].flat();
    });
    const entries = tags.map(objectOf).map(({ key, value }) => [key, value]);
    return { ...ownershipTags(this.#input.ownership), ...Object.fromEntries(entries) };
  }

  addResources(declared: readonly Declared[], sharedTags: JsonObject): void {
    const resources = declared.map(({ name, node }) => {
      const target = this.#dialect.targetOf(node);
      this.#targets.push(target);
      return { node, target, renderer: this.#renderer(name, target.known?.records) };
    });
    const dependencies = new Dependencies(resources);
    const rendered = resources.map((resource) => {
      const { node, target, renderer } = resource;
      const parentLocation = dependencies.parentOf(resource)?.target.location;
      const body = renderResource(node, target, { sharedTags, parentLocation, types: this.#types }, renderer);
      dependencies.add(resource, node.attributes.DependsOn, this.#calls(body, renderer));
      return { resource, body };
    });
    for (const { resource, body } of rendered) {
      const { node, target, renderer } = resource;
      const { entity } = renderer;
      const dependsOn = dependencies.of(resource);
      const value = { ...body, dependsOn: dependsOn.length > 0 ? dependsOn : undefined };
      if (node.attributes.DependsOn !== undefined) this.#calls({ DependsOn: dependsOn }, renderer);
      this.resources.push(value);
      this.items.push({
        id: [target.scope ?? [], target.name].flat().map(written).join(" "),
        type: target.type,
        entity,
        value,
        secretKeys: holdsSecret(body) ? ["properties"] : [],
        sourceOf: (path) => ({ entity, path: sourcePath(path) }),
      });
    }
    dependencies.reportCycles();
  }

  addOutput(entity: string, node: OutputNode): void {
    const renderer = this.#renderer(entity);
    const id = typeof node.outputName === "string" ? node.outputName : entity;
    const value = renderOutput(node, this.#types, renderer);
    this.#calls(value, renderer);
    this.#claim({ id, type: OUTPUT, entity, value }, renderer);
    this.outputs.set(id, value);
  }

  #renderer(entity: string, records: Records = {}): ArmRenderer {
    return new Renderer(entity, records, this.#dialect, this.#input);
  }

  /** Resource Manager ignores the case of these names. */
  #find(type: string, id: string): BuiltItem | undefined {
    return this.items.find((item) => item.type === type && item.id.toLowerCase() === id.toLowerCase());
  }

  #claim(item: BuiltItem, renderer: ArmRenderer): void {
    const rival = this.#find(item.type, item.id);
    if (rival) renderer.complain(nameClash("name", item.id, rival.entity));
    this.items.push(item);
  }

  #addParameter(id: string, value: JsonObject, renderer: ArmRenderer): void {
    const secretKeys = String(value.type).startsWith("secure") ? ["defaultValue"] : [];
    this.#claim({ id, type: PARAMETER, entity: renderer.entity, value, secretKeys }, renderer);
    this.parameters.set(id, value);
  }

  /** The calls in a value, once what they name has been checked. */
  #calls(value: JsonObject, renderer: ArmRenderer): Term[] {
    return callsIn(value, renderer).map(({ term, path }) => {
      const name = term.parts.length === 1 ? term.parts[0]?.text : undefined;
      if (name !== undefined && term.callee === "parameters") this.#needParameter(name, path, renderer);
      if (name !== undefined && term.callee === "reference") this.#needResource(name, path, renderer);
      return term;
    });
  }

  /** One that no source declares is added, so that the template deploys. */
  #needParameter(name: string, path: ValuePath, renderer: ArmRenderer): void {
    if (this.#find(PARAMETER, name)) return;
    const message = `no source declares the parameter "${name}", so it is added as a secure string`;
    const remedy = renderer.suggest(name, this.parameters.keys(), "Export a new Parameter under that name.");
    renderer.complain({ code: "arm-parameter-undeclared", severity: "warning", message, remedy }, ...path);
    this.#addParameter(name, { type: "securestring" }, renderer);
  }

  /** It only warns, since a computed name may turn out to be this one. */
  #needResource(name: string, path: ValuePath, renderer: ArmRenderer): void {
    const isNamed = ({ name: own }: Target): boolean => written(own).toLowerCase() === name.toLowerCase();
    if (name.includes("/") || this.#targets.some(isNamed)) return;
    const message = `no resource of the template is named "${name}"`;
    const remedy = "Give the resource itself, or its `name`, and not the name of its export.";
    renderer.complain({ code: "reference-invalid", severity: "warning", message, remedy }, ...path);
  }
}

export function serialiseTemplate(input: LexiconInput, tables: TableReader): LexiconOutput {
  const declared = input.entities.flatMap(({ name, node }) =>
    node.kind === "resource" ? { name, node } : [],
  );
  const ofType = (type: string): Declared[] => declared.filter(({ node }) => node.type === type);
  const resources = declared.filter(({ node }) => node.type !== PARAMETER && node.type !== DEFAULT_TAGS);

  const template = new Template(input, tables);
  template.addParameters(ofType(PARAMETER));
  template.addResources(resources, template.sharedTags(ofType(DEFAULT_TAGS)));
  for (const { name, node } of input.entities) if (node.kind === "output") template.addOutput(name, node);
  const document = {
    $schema: SCHEMA,
    contentVersion: "1.0.0.0",
    parameters: section(template.parameters),
    resources: template.resources,
    outputs: section(template.outputs),
  };
  return { document, items: template.items };
}
