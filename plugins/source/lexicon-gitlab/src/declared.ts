/** A project's entities, each checked against its record. */
import type { LexiconInput } from "chant-host/contracts/build";
import { nodeOf } from "chant-host/contracts/fold";
import type { Entity, ResourceNode, ValueNode } from "chant-host/contracts/fold";
import { Cursor, foreignValue, kebabCase, Renderer } from "chant-host/lexicon-kit";
import type { Records, RecordShape } from "chant-host/lexicon-kit";
import type { JsonObject } from "chant-host/plugin";
import { LEXICON, RESOURCE_CLASSES, typeOf } from "./classes.ts";
import { GITLAB_DIALECT, jobName } from "./dialect.ts";
import { REFERENCE_AS_TEXT } from "./references.ts";

type ClassName = keyof typeof RESOURCE_CLASSES;

export interface Declared {
  readonly className: ClassName;
  readonly entity: Entity;
  readonly node: ResourceNode;
  readonly renderer: Renderer<ValueNode>;
  readonly value: JsonObject;
}

const CLASS_NAMES = Object.keys(RESOURCE_CLASSES) as ClassName[];

function refuseReferencesInText(value: JsonObject, renderer: Renderer<ValueNode>): void {
  const message = "GitLab reads no reference inside text";
  const remedy = "Give it as a whole value, or as an item of a list.";
  for (const { text, path } of new Cursor(value).strings())
    if (text.includes(REFERENCE_AS_TEXT))
      renderer.complain({ code: "reference-invalid", message, remedy }, ...path);
}

/** Every job that another extends, by the job's name or by its export's. */
function extendedIn({ entities }: LexiconInput): Set<unknown> {
  const parents = entities.flatMap(({ node }) => (node.kind === "resource" ? node.props.extends : []));
  return new Set(
    parents.map((parent) => {
      const node = nodeOf(parent);
      return node?.kind === "resource" ? node.name : parent;
    }),
  );
}

export function declaredIn(input: LexiconInput, records: Records): Declared[] {
  const extended = extendedIn(input);
  return input.entities.flatMap((entity) => {
    const { node, name } = entity;
    // An output is for another lexicon, and a second name adds nothing.
    if (node.kind !== "resource" || node.name !== name) return [];
    const renderer = new Renderer(name, records, GITLAB_DIALECT, input);
    const className = CLASS_NAMES.find((candidate) => typeOf(candidate) === node.type);
    if (!className) return renderer.complain(foreignValue(node.type, LEXICON)) ?? [];
    const props = className === "Job" ? { ...node.props, _name: undefined } : node.props;
    // GitLab reads a template as a job only once it is extended. Any other holds parts for `reference`.
    const names = [jobName(node), name, kebabCase(name)];
    const isFreeForm = jobName(node).startsWith(".") && !names.some((one) => extended.has(one));
    const record = records[RESOURCE_CLASSES[className]] as RecordShape;
    const value = renderer.record(props, isFreeForm ? { ...record, rest: "any" } : record);
    refuseReferencesInText(value, renderer);
    return { className, entity, node, renderer, value };
  });
}
