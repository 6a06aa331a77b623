/** Which attributes of a resource may differ after an update in place. The schemas don't say, so most may. */
import type { BuiltItem } from "chant-host/contracts/build";
import type { TableReader } from "chant-host/lexicon-kit";
import { knownType } from "./tables.ts";

const IDENTIFIER = /^(.*?)(Arn|Id|Name|Url)$/i;
/** These are given once, when the resource is made. */
const LIFELONG = new Set(["AllocationId", "DefaultNetworkAcl", "DefaultSecurityGroup", "RootResourceId"]);
const CUSTOM = /^(Custom::|AWS::CloudFormation::CustomResource$)/;

/** Such as `Arn`, or `GroupId` of a SecurityGroup. A table's `StreamArn` names another thing. */
function namesItself(type: string, attribute: string): boolean {
  const [, owner] = IDENTIFIER.exec(attribute) ?? [];
  return owner !== undefined && type.toLowerCase().endsWith(owner.toLowerCase());
}

/** Without an attribute, it is asked of what `Ref` gives. */
export function mayChangeWith(
  tables: TableReader,
  { type }: BuiltItem,
  property: string,
  attribute: string | undefined,
): boolean {
  // A provider answers each update anew, even with another id.
  if (CUSTOM.test(type)) return true;
  if (attribute === undefined) return false;
  const known = knownType(tables, type);
  const fields = known?.records[known.schema.props]?.fields ?? {};
  if (Object.hasOwn(fields, attribute)) return attribute === property;
  return (
    property !== known?.schema.tags?.property && !namesItself(type, attribute) && !LIFELONG.has(attribute)
  );
}
