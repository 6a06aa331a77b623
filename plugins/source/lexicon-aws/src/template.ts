import type { BuiltItem, LexiconInput, LexiconOutput } from "chant-host/contracts/build";
import { nodeOf } from "chant-host/contracts/fold";
import type { Entity, OutputNode, ResourceNode, ValuePath } from "chant-host/contracts/fold";
import { assign, nameClash, objectOf, Renderer } from "chant-host/lexicon-kit";
import type { TableReader } from "chant-host/lexicon-kit";
import type { Json, JsonObject } from "chant-host/plugin";
import { AwsDialect } from "./dialect.ts";
import { renderParameter } from "./parameters.ts";
import { isRainDirective } from "./functions.ts";
import { idFor, LOGICAL_ID, logicalId, References, roleOf } from "./references.ts";
import type { AwsRenderer, Role } from "./references.ts";
import { renderResource, unlessEmpty } from "./resources.ts";
import { RULE_RECORD, SETTINGS_RECORD, SHARED_RECORDS } from "./sections.ts";
import { DEFAULT_TAGS, knownType, OUTPUT, SETTINGS } from "./tables.ts";
import type { KnownType } from "./tables.ts";
import { distinctTags, ownershipTags } from "./tags.ts";

type Declared = Entity & { readonly node: ResourceNode };
type Part = Role | "output";

const SECTIONS: Readonly<Record<Part, string>> = {
  parameter: "Parameters",
  mapping: "Mappings",
  condition: "Conditions",
  rule: "Rules",
  resource: "Resources",
  output: "Outputs",
};
/** The names of conditions, mappings and rules may hold a little punctuation. */
const LOOSE_ID = /^[\w.&-]{1,255}$/;
const MAX_RESOURCES = 500;
const TOO_MANY = {
  code: "template-too-large",
  severity: "warning",
  message: `CloudFormation takes at most ${MAX_RESOURCES} resources in one template`,
  remedy: "Split the project into several stacks.",
} as const;

class Item implements BuiltItem {
  constructor(
    readonly id: string,
    readonly type: string,
    readonly entity: string,
    readonly value: Json,
  ) {}

  get secretKeys(): string[] {
    return String(objectOf(this.value).NoEcho) === "true" ? ["Default"] : [];
  }

  sourceOf(path: ValuePath): { entity: string; path: ValuePath } {
    return { entity: this.entity, path: path.slice(path[0] === "Properties" ? 1 : 0) };
  }
}

class Template {
  readonly items: BuiltItem[] = [];
  readonly #sections = new Map<string, Record<string, Json>>(Object.keys(SECTIONS).map((part) => [part, {}]));
  readonly #schemas = new Map<string, KnownType | undefined>();
  readonly #references = new References((type) => this.#known(type));
  readonly #dialect = new AwsDialect(this.#references);
  readonly #input: LexiconInput;
  readonly #tables: TableReader;
  readonly #settings: Record<string, Json> = {};
  readonly #transforms: Json[];
  /** A macro may rewrite anything, so no schema holds before it has run. */
  readonly #hasMacro: boolean;
  readonly #sharedTags: JsonObject[];
  #resourceCount = 0;

  constructor(input: LexiconInput, tables: TableReader) {
    this.#input = input;
    this.#tables = tables;
    const declared = input.entities.filter((entity): entity is Declared => entity.node.kind === "resource");
    const ofType = (type: string): Declared[] => declared.filter(({ node }) => node.type === type);
    for (const { name, node } of declared)
      this.#references.declare(roleOf(node.type), idFor(name, node), node);
    for (const settings of ofType(SETTINGS)) this.#addSettings(settings);

    const types = new Set(declared.map(({ node }) => node.type));
    const implied = [...types].flatMap((type) => this.#known(type)?.schema.transform ?? []);
    this.#transforms = [...new Set([...[this.#settings.Transform ?? []].flat(), ...implied])];
    const hasModule = this.items.some(({ value }) =>
      Object.keys(objectOf(objectOf(value).Type)).some(isRainDirective),
    );
    this.#references.isOpen = this.#transforms.length > 0 || hasModule;
    this.#hasMacro = this.#transforms.some((name) => typeof name !== "string" || !name.startsWith("AWS::"));

    const tags = ofType(DEFAULT_TAGS).flatMap(({ name, node }) => {
      return this.#renderer(name).render(node.props.tags, { list: { record: "Tag" } }) ?? [];
    });
    this.#sharedTags = distinctTags([...ownershipTags(input.ownership), ...(tags as JsonObject[])]);
  }

  add({ name, node }: Entity): void {
    if (node.kind === "output") return this.#addOutput(name, node);
    if (node.type === DEFAULT_TAGS || node.type === SETTINGS) return;
    const known = this.#hasMacro ? undefined : this.#known(node.type);
    const renderer = this.#renderer(name, known?.records);
    const role = roleOf(node.type);
    this.#put(
      role,
      idFor(name, node),
      node.type,
      this.#render(role, node, known, renderer) ?? null,
      renderer,
    );
    if (role === "resource" && ++this.#resourceCount === MAX_RESOURCES + 1) renderer.complain(TOO_MANY);
  }

  document(): JsonObject {
    const sections = Object.entries(SECTIONS).map(([part, section]) => {
      const own = this.#sections.get(part) ?? {};
      return [section, part === "resource" ? own : unlessEmpty(own)];
    });
    return {
      AWSTemplateFormatVersion: "2010-09-09",
      ...this.#settings,
      Transform: this.#transforms.length > 1 ? this.#transforms : this.#transforms[0],
      ...(Object.fromEntries(sections) as JsonObject),
    };
  }

  #known(type: string): KnownType | undefined {
    if (!this.#schemas.has(type)) this.#schemas.set(type, knownType(this.#tables, type));
    return this.#schemas.get(type);
  }

  #renderer(entity: string, records = SHARED_RECORDS): AwsRenderer {
    return new Renderer(entity, records, this.#dialect, this.#input);
  }

  #render(
    role: Role,
    node: ResourceNode,
    known: KnownType | undefined,
    renderer: AwsRenderer,
  ): Json | undefined {
    switch (role) {
      case "parameter":
        return renderParameter(node, renderer);
      case "condition":
        return renderer.render(node.props.test);
      case "mapping":
        return renderer.render(node.props, { map: { map: "any" } });
      case "rule":
        return renderer.record(node.props, RULE_RECORD);
      default:
        return renderResource(
          node,
          known?.schema,
          { references: this.#references, sharedTags: this.#sharedTags },
          renderer,
        );
    }
  }

  #addSettings({ name, node }: Declared): void {
    const renderer = this.#renderer(name);
    const settings = renderer.record(node.props, SETTINGS_RECORD);
    for (const [key, value] of Object.entries(settings)) {
      const [part] = Object.entries(SECTIONS).find(([, section]) => section === key) ?? [];
      if (part !== undefined) this.#addWrittenOut(part as Part, objectOf(value), renderer);
      else if (Object.hasOwn(this.#settings, key))
        renderer.complain(
          { code: "name-invalid", message: "other settings give this too", remedy: "Give it once." },
          key,
        );
      else {
        assign(this.#settings, key, value);
        this.items.push(new Item(key, SETTINGS, name, value));
      }
    }
  }

  #addWrittenOut(part: Part, entries: JsonObject, { entity }: AwsRenderer): void {
    for (const [id, value = null] of Object.entries(entries)) {
      if (part !== "output") this.#references.declare(part, id, null);
      assign(this.#sections.get(part) ?? {}, id, value);
      const { Type } = objectOf(value);
      this.items.push(new Item(id, typeof Type === "string" ? Type : SETTINGS, entity, value));
    }
  }

  #put(part: Part, id: string, type: string, value: Json, renderer: AwsRenderer): void {
    const isValue = part === "resource" || part === "parameter";
    const rivals = isValue ? ["resource", "parameter"] : [part];
    if (rivals.some((rival) => Object.hasOwn(this.#sections.get(rival) ?? {}, id))) {
      const owner = this.items.findLast((item) => item.id === id)?.entity ?? id;
      renderer.complain(nameClash("logical id", id, owner));
    }
    if (!(isValue || part === "output" ? LOGICAL_ID : LOOSE_ID).test(id)) {
      const remedy = "Use 1 to 255 ASCII letters and digits.";
      return renderer.complain({ code: "name-invalid", message: `"${id}" is not a logical id`, remedy });
    }
    assign(this.#sections.get(part) ?? {}, id, value);
    this.items.push(new Item(id, type, renderer.entity, value));
    if (part !== "mapping") this.#references.check(value, renderer);
  }

  #addOutput(entity: string, { outputName, value, description, exportName, condition }: OutputNode): void {
    const renderer = this.#renderer(entity);
    const output = {
      Value: outputName === null ? this.#stackValue(value, renderer) : renderer.render(value),
      Description: description,
      Export: exportName === undefined ? undefined : { Name: renderer.render(exportName) },
      Condition: condition === undefined ? undefined : this.#references.target(condition, renderer),
    };
    this.#put(
      "output",
      typeof outputName === "string" ? outputName : logicalId(entity),
      OUTPUT,
      output,
      renderer,
    );
  }

  #stackValue(value: unknown, renderer: AwsRenderer): Json | undefined {
    const node = nodeOf(value);
    const isRef =
      node?.kind === "attribute" && node.attribute === "Id" && this.#known(node.target.type)?.schema.refIsId;
    return isRef ? this.#dialect.resolve(node.target, "any", renderer) : renderer.render(value);
  }
}

export function serialiseTemplate(input: LexiconInput, tables: TableReader): LexiconOutput {
  const template = new Template(input, tables);
  for (const entity of input.entities) template.add(entity);
  return { document: template.document(), items: template.items };
}
