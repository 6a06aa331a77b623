import { entryOf } from "chant-host/lexicon-kit";
import type { Records, TableReader } from "chant-host/lexicon-kit";

/** How a resource holds its tags: as `{Key, Value}` items, as those with `PropagateAtLaunch`, or as an object. */
export type TagStyle = "list" | "launch" | "map";

export interface ResourceSchema {
  /** The name of the record of its properties. */
  readonly props: string;
  /** As CloudFormation spells them, such as `Endpoint.Address`. */
  readonly attributes: readonly string[];
  /** `Ref` gives its `Id`, which `Fn::GetAtt` doesn't always offer. */
  readonly refIsId?: true;
  readonly tags?: { readonly property: string; readonly style: TagStyle };
  readonly transform?: string;
  /** The property paths whose change replaces it, with dots. One that ends in `?` only may. */
  readonly replacedBy?: readonly string[];
}

export interface KnownType {
  readonly schema: ResourceSchema;
  readonly records: Records;
}

/** `generated/services/<service>.json`, listed in `services.json`. A build reads only those of the resources it has. */
export interface ServiceTable {
  /** By CloudFormation type. */
  readonly resources: Record<string, ResourceSchema>;
  readonly records: Records;
}

/** `generated/resources.json`: CloudFormation types by class name. */
export type ResourceIndex = Record<string, string>;

/** `generated/properties.json`: the names of the property classes, such as `Bucket_CorsRule`. */
export type PropertyIndex = string[];

export function serviceOf(type: string): string {
  return type.split("::")[1] ?? "";
}

/** A type that a source made with `createResource`, such as `Custom::Seed`, has no schema. */
export function knownType(tables: TableReader, type: string): KnownType | undefined {
  if (!tables<string[]>("services").includes(serviceOf(type))) return undefined;
  const { resources, records } = tables<ServiceTable>(`services/${serviceOf(type)}`);
  const schema = entryOf(resources, type);
  return schema && { schema, records };
}

/** How the types of the serverless transform start. */
export const SERVERLESS = "AWS::Serverless::";

/** The `meaning` of a shape that takes an ARN and has no pattern to say so. */
export const ARN = "an ARN";

/** The member that reads an attribute. */
export function memberOf(attribute: string): string {
  return attribute.replaceAll(/\W/g, "_");
}

/** The types of the entities that are no resources. */
export const PARAMETER = "AWS::CloudFormation::Parameter";
export const CONDITION = "AWS::CloudFormation::Condition";
export const MAPPING = "Chant::Aws::Mapping";
export const RULE = "Chant::Aws::Rule";
export const SETTINGS = "Chant::Aws::TemplateSettings";
export const OUTPUT = "Chant::Aws::Output";
export const DEFAULT_TAGS = "Chant::Aws::DefaultTags";

export const PSEUDO_PARAMETERS = [
  "AccountId",
  "NotificationARNs",
  "NoValue",
  "Partition",
  "Region",
  "StackId",
  "StackName",
  "URLSuffix",
];
