import type { BuiltItem } from "chant-host/contracts/build";
import { nodeOf } from "chant-host/contracts/fold";
import type { ResourceNode, ValueNode } from "chant-host/contracts/fold";
import { entryOf, foreignValue, nameClash, objectOf, Renderer } from "chant-host/lexicon-kit";
import type { Dialect, Listener, RecordShape } from "chant-host/lexicon-kit";
import type { Json, JsonObject } from "chant-host/plugin";
import { extensionsNamed, settingsFaults } from "./settings.ts";
import { cannotStart, nameFault, pipelineFaults } from "./start-up.ts";
import { KINDS, PIPELINE, SIGNALS, TELEMETRY } from "./tables.ts";
import type { ComponentSchema, ComponentsTable, Kind } from "./tables.ts";
import { splitId } from "./topology.ts";

type OtelRenderer = Renderer<ValueNode>;

const IDS = { list: "string" } as const;
const PIPELINE_RECORD: RecordShape = {
  fields: {
    signal: { choices: SIGNALS },
    name: { oneOf: ["string", "number"] },
    receivers: IDS,
    processors: IDS,
    exporters: IDS,
  },
  required: ["signal", "receivers", "exporters"],
};

/** The kinds of component that each list of a pipeline takes. */
const ROLES: Record<string, readonly Kind[]> = {
  receivers: ["receiver", "connector"],
  processors: ["processor"],
  exporters: ["exporter", "connector"],
};

function idOf(type: Json | undefined, name: Json | undefined): string {
  return name ? `${String(type)}/${String(name)}` : String(type);
}

/** Gathers components and pipelines. A component that is used is included, whether or not it is exported. */
class CollectorConfig implements Dialect<ValueNode> {
  readonly nulls = "keep";
  readonly coerces = "never";
  readonly nodeOf = nodeOf;
  readonly items: BuiltItem[] = [];
  /** By pipeline id. */
  readonly renderers = new Map<string, OtelRenderer>();
  #telemetry: Json | undefined;
  readonly #sections = new Map(KINDS.map((kind) => [kind, new Map<string, JsonObject>()]));
  readonly #ids = new Map<ResourceNode, string>();
  readonly #owners = new Map<string, string>();
  readonly #pipelines = new Map<string, JsonObject>();

  constructor(readonly table: ComponentsTable) {}

  isExpression(value: unknown): boolean {
    return typeof value === "string" && value.includes("${");
  }

  resolve(node: ValueNode, _shape: unknown, renderer: OtelRenderer): Json | undefined {
    const schema = node.kind === "resource" && entryOf(this.table.components, node.type);
    return schema
      ? this.#component(node, schema, renderer)
      : renderer.complain(foreignValue(node.kind, "otel"));
  }

  addPipeline({ props }: ResourceNode, renderer: OtelRenderer): JsonObject {
    const { signal, name, receivers, processors, exporters, ...rest } = renderer.record(
      props,
      PIPELINE_RECORD,
    );
    const pipeline = { receivers, processors, exporters, ...rest };
    const id = idOf(signal, name);
    this.#claim("pipeline", id, pipeline, renderer);
    this.#pipelines.set(id, pipeline);
    this.renderers.set(id, renderer);
    return pipeline;
  }

  addTelemetry({ props }: ResourceNode, renderer: OtelRenderer): void {
    this.#telemetry = renderer.render(props, { record: "TelemetryProps" }) ?? {};
    this.#claim("service", "telemetry", this.#telemetry, renderer);
  }

  /** Ids may be given as text, so this waits until every component is known. */
  checkPipeline(pipeline: JsonObject, renderer: OtelRenderer): void {
    for (const [role, kinds] of Object.entries(ROLES)) {
      const ids = pipeline[role];
      if (!Array.isArray(ids)) continue;
      if (ids.length === 0 && role !== "processors") {
        renderer.complain(
          { code: "property-missing", message: "this list is empty", remedy: "Add one." },
          role,
        );
      }
      const known = kinds.flatMap((kind) => [...(this.#sections.get(kind)?.keys() ?? [])]);
      for (const [index, id] of ids.entries()) {
        if (known.includes(id)) continue;
        const message = `there is no ${kinds.join(" or ")} "${id}"`;
        const remedy = renderer.suggest(String(id), known, "Declare it, or move it to the list of its kind.");
        renderer.complain({ code: "reference-invalid", message, remedy }, role, index);
      }
    }
  }

  checkExtensions(listener: Listener): void {
    const known = [...(this.#sections.get("extension")?.keys() ?? [])];
    for (const { id, type, entity, value } of this.items) {
      for (const { text, path } of extensionsNamed(objectOf(value))) {
        if (known.includes(text)) continue;
        const message = `the ${type} "${id}" needs the extension "${text}", and there is none`;
        listener.report({
          entity,
          path,
          code: "reference-invalid",
          message,
          remedy: "Declare it, and give it here.",
        });
      }
    }
  }

  document(): JsonObject {
    const sections = [...this.#sections].filter(([, components]) => components.size > 0);
    const extensions = [...(this.#sections.get("extension")?.keys() ?? [])];
    return {
      ...Object.fromEntries(
        sections.map(([kind, components]) => [`${kind}s`, Object.fromEntries(components)]),
      ),
      service: {
        extensions: extensions.length > 0 ? extensions : undefined,
        pipelines: Object.fromEntries(this.#pipelines),
        telemetry: this.#telemetry,
      },
    };
  }

  #component(node: ResourceNode, schema: ComponentSchema, renderer: OtelRenderer): string {
    const known = this.#ids.get(node);
    if (known !== undefined) return known;
    const isOwn = node.name === null || node.name === renderer.entity;
    const own = isOwn ? renderer : new Renderer(node.name ?? "", renderer.records, this, renderer.listener);
    const { name, ...given } = own.record(node.props, this.table.records[schema.props] as RecordShape);
    const { type, ...untyped } = given;
    const id = idOf(schema.type ?? type, name);
    const settings = schema.type ? given : untyped;
    for (const [{ path }, message, remedy] of settingsFaults(
      schema.kind,
      String(schema.type ?? type),
      settings,
    ))
      own.complain(cannotStart(message, remedy), ...path);
    this.#claim(schema.kind, id, settings, own);
    this.#ids.set(node, id);
    this.#sections.get(schema.kind)?.set(id, settings);
    return id;
  }

  #claim(what: string, id: string, value: Json, renderer: OtelRenderer): void {
    const fault = nameFault(splitId(id)[1]);
    if (fault) renderer.complain(fault, "name");
    this.items.push({ id, type: what, entity: renderer.entity, value });
    const owner = this.#owners.get(`${what} ${id}`);
    const remedy = "Give one of them a `name`.";
    if (owner !== undefined) renderer.complain({ ...nameClash(`${what} id`, id, owner), remedy });
    this.#owners.set(`${what} ${id}`, renderer.entity);
  }
}

export function collectorConfig(
  entities: readonly { name: string; node: ValueNode }[],
  table: ComponentsTable,
  listener: Listener,
): { document: JsonObject; items: BuiltItem[] } {
  const config = new CollectorConfig(table);
  const resources = entities.flatMap(({ name, node }) => {
    return node.kind === "resource"
      ? { node, renderer: new Renderer(name, table.records, config, listener) }
      : [];
  });
  for (const { node, renderer } of resources) {
    if (node.type === TELEMETRY) config.addTelemetry(node, renderer);
    else if (node.type !== PIPELINE) config.resolve(node, "any", renderer);
  }
  const pipelines = resources
    .filter(({ node }) => node.type === PIPELINE)
    .map(({ node, renderer }) => ({ pipeline: config.addPipeline(node, renderer), renderer }));
  for (const { pipeline, renderer } of pipelines) config.checkPipeline(pipeline, renderer);
  config.checkExtensions(listener);
  if (pipelines.length === 0)
    resources[0]?.renderer.complain(cannotStart("the collector has no pipeline", "Export a Pipeline."));
  const document = config.document();
  for (const [id, complaint, ...path] of pipelineFaults(document))
    config.renderers.get(id)?.complain(complaint, ...path);
  return { document, items: config.items };
}
