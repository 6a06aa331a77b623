/** Which resources CloudFormation would replace, following a change through the references to it. */
import type { BuiltItem, ItemChange, Replacement } from "chant-host/contracts/build";
import type { ValuePath } from "chant-host/contracts/fold";
import { Cursor } from "chant-host/lexicon-kit";
import type { TableReader } from "chant-host/lexicon-kit";
import { groupBy } from "chant-host/plugin-kit";
import { mayChangeWith } from "./attributes.ts";
import { mentionsIn } from "./functions.ts";
import type { Namespace } from "./functions.ts";
import { CONDITION, knownType, MAPPING, PARAMETER } from "./tables.ts";

/** A name whose value may differ after the deployment. */
interface Shift {
  readonly item: BuiltItem;
  readonly certain: boolean;
  readonly verb: string;
  /** Only this property changes, in place, and so only some attributes. */
  readonly property?: string;
}

const INPUTS: Readonly<Record<string, Namespace>> = {
  [PARAMETER]: "value",
  [CONDITION]: "condition",
  [MAPPING]: "mapping",
};

function keyOf(namespace: Namespace, name: string): string {
  return `${namespace === "resource" ? "value" : namespace} ${name}`;
}

/** The property that can't change in place, if a change at this path is at, above or below one. */
function fixedAt(
  tables: TableReader,
  { type }: BuiltItem,
  [section, ...path]: ValuePath,
): string | undefined {
  if (section !== "Properties") return undefined;
  const changed = `${path.filter((key) => typeof key === "string").join(".")}.`;
  return knownType(tables, type)?.schema.replacedBy?.find((marked) => {
    const fixed = `${marked.replace("?", "")}.`;
    return changed.startsWith(fixed) || fixed.startsWith(changed);
  });
}

/** DynamoDB takes a new attribute in place, but is replaced for an edit of one that it has. The schema has neither. */
function retypedAttribute({ before, after }: ItemChange): string | undefined {
  if (!after.type.startsWith("AWS::DynamoDB::")) return undefined;
  const typesOf = ({ value }: BuiltItem): [name: string, type: string][] =>
    new Cursor(value)
      .at("Properties", "AttributeDefinitions")
      .items()
      .map((one) => [
        JSON.stringify(one.at("AttributeName").value),
        JSON.stringify(one.at("AttributeType").value),
      ]);
  const former = new Map(typesOf(before));
  return typesOf(after).find(([name, type]) => former.has(name) && former.get(name) !== type)?.[0];
}

export function findReplacements(tables: TableReader, changes: readonly ItemChange[]): Replacement[] {
  const replaced = new Map<BuiltItem, Replacement>();
  const shifts: Shift[] = [];
  const replace = (item: BuiltItem, certain: boolean, because: string): void => {
    const earlier = replaced.get(item);
    if (earlier && (earlier.certain || !certain)) return;
    replaced.set(item, { item, certain, because });
    shifts.push({ item, certain, verb: certain ? "is replaced" : "may be replaced" });
  };
  const updated = new Set<string>();
  const consider = (item: BuiltItem, path: ValuePath, isSure: boolean, why: string): void => {
    const isSwitch = path.length === 1 && path[0] === "Condition" && item.type !== CONDITION;
    const fixed = isSwitch ? "its Condition, without which it is deleted,?" : fixedAt(tables, item, path);
    if (fixed !== undefined)
      replace(item, isSure && !fixed.endsWith("?"), `${fixed.replace("?", "")} ${why}`);
    const property = String(path[1] ?? "");
    if (path[0] !== "Properties" || updated.has(`${item.id}.${property}`)) return;
    updated.add(`${item.id}.${property}`);
    shifts.push({ item, certain: false, verb: "may change", property });
  };

  for (const change of changes) {
    const { after: item, paths } = change;
    const retyped = retypedAttribute(change);
    if (retyped)
      replace(item, item.type === "AWS::DynamoDB::Table", `the AttributeType of ${retyped} changes`);
    for (const path of paths) consider(item, path, true, "changes");
    const shiftsValue = item.type === PARAMETER ? paths.some(([key]) => key === "Default") : paths.length > 0;
    if (item.type in INPUTS && shiftsValue) shifts.push({ item, certain: false, verb: "changes" });
  }

  const mentions = changes.flatMap(({ after: user }) =>
    mentionsIn(user.value).map((mention) => ({ ...mention, user })),
  );
  const users = groupBy(mentions, ({ namespace, name }) => keyOf(namespace, name));
  const followed = new Set<BuiltItem>();
  // The list grows while it is read.
  for (const { item, certain, verb, property } of shifts) {
    for (const { user, path, attribute } of users.get(keyOf(INPUTS[item.type] ?? "value", item.id)) ?? []) {
      if (property !== undefined && !mayChangeWith(tables, item, property, attribute)) continue;
      const name = property !== undefined && attribute !== undefined ? `${item.id}.${attribute}` : item.id;
      consider(user, path, certain && attribute === undefined, `refers to ${name}, which ${verb}`);
      if (user.type !== CONDITION || followed.has(user)) continue;
      followed.add(user);
      shifts.push({ item: user, certain: false, verb: "may change" });
    }
  }
  return [...replaced.values()];
}
