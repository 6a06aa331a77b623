import type { Deferred, Resource } from "@intentius/chant";

export { output, stackOutput } from "@intentius/chant";
export type { Deferred };

export type OrDeferred<Plain> = Plain | Deferred;

export interface Named {
  /** Its id in the template, in place of one made from its export's name. */
  LogicalId?: string;
}

export interface ResourceAttributes extends Named {
  DependsOn?: Resource | string | readonly (Resource | string)[];
  Condition?: Condition | string;
  DeletionPolicy?: OrDeferred<"Delete" | "Retain" | "RetainExceptOnCreate" | "Snapshot">;
  UpdateReplacePolicy?: OrDeferred<"Delete" | "Retain" | "Snapshot">;
  UpdatePolicy?: object;
  CreationPolicy?: object;
  Metadata?: object;
  /** Of a custom resource. */
  Version?: string;
}

export declare abstract class AwsResource extends Resource {
  /** The resource itself, which is written as a `Ref`. */
  readonly Ref: Deferred;
}

export type ParameterType = "String" | "Number" | "CommaDelimitedList" | `List<${string}>` | `AWS::${string}`;

export interface ParameterOptions {
  description?: string;
  defaultValue?: string | number | boolean;
  allowedValues?: readonly (string | number | boolean)[];
  allowedPattern?: string;
  constraintDescription?: string;
  minLength?: number;
  maxLength?: number;
  minValue?: number;
  maxValue?: number;
  noEcho?: boolean;
}

/** A value that is given when the stack is deployed. */
export declare class Parameter extends AwsResource {
  constructor(type: ParameterType, options?: ParameterOptions, attributes?: Named);
}

/** A named test, for `If` and for a resource's `Condition`. */
export declare class Condition extends Resource {
  constructor(test: Deferred, attributes?: Named);
}

export declare const AWS: {
  readonly AccountId: Deferred;
  readonly NotificationARNs: Deferred;
  readonly NoValue: Deferred;
  readonly Partition: Deferred;
  readonly Region: Deferred;
  readonly StackId: Deferred;
  readonly StackName: Deferred;
  readonly URLSuffix: Deferred;
};

/** Lists for the `Action` of an IAM statement. */
export type ActionLists<Name extends string> = { readonly [List in Name | "Full"]: readonly string[] };

export declare const S3Actions: ActionLists<
  "GetObject" | "ListObjects" | "PutObject" | "DeleteObject" | "ReadOnly" | "WriteOnly" | "ReadWrite"
>;
export declare const DynamoDBActions: ActionLists<"ReadOnly" | "WriteOnly" | "ReadWrite">;
export declare const ECRActions: ActionLists<"Pull">;
export declare const LogsActions: ActionLists<"Write">;
export declare const SQSActions: ActionLists<"ReceiveMessage" | "SendMessage">;

export declare function Sub(
  texts: TemplateStringsArray,
  ...values: OrDeferred<string | number | boolean>[]
): Deferred;
export declare function Ref(target: Resource | string): Deferred;
export declare function GetAtt(target: Resource | string, attribute: string): Deferred;
export declare function If(condition: Condition | string, whenTrue: unknown, whenFalse: unknown): Deferred;
export declare function Join(separator: string, list: OrDeferred<readonly OrDeferred<string>[]>): Deferred;
export declare function Split(separator: string, text: OrDeferred<string>): Deferred;
export declare function Select(index: OrDeferred<number>, list: OrDeferred<readonly unknown[]>): Deferred;
export declare function Base64(text: OrDeferred<string>): Deferred;
export declare function GetAZs(region?: OrDeferred<string>): Deferred;
export declare function ImportValue(exportName: OrDeferred<string>): Deferred;
export declare function FindInMap(
  map: Deferred | string,
  top: OrDeferred<string | number | boolean>,
  second: OrDeferred<string | number | boolean>,
  options?: object,
): Deferred;
export declare function Cidr(
  block: OrDeferred<string>,
  count: OrDeferred<number | string>,
  bits: OrDeferred<number | string>,
): Deferred;
/** `JSON.stringify` for a value that holds references. */
export declare function JsonText(value: unknown): Deferred;
export declare function Equals(left: unknown, right: unknown): Deferred;
export declare function And(...tests: Deferred[]): Deferred;
export declare function Or(...tests: Deferred[]): Deferred;
export declare function Not(test: Deferred): Deferred;

/** Export the result, and every taggable resource of the project gets these tags. */
export declare function defaultTags(tags: readonly { Key: string; Value: OrDeferred<string> }[]): Resource;

/** Export the result, and read it with `FindInMap`. */
export declare function mapping(
  entries: { readonly [top: string]: { readonly [second: string]: unknown } },
  attributes?: Named,
): Resource;

/** The text that a string, a `Sub` or a `Join` is known to end in, which may be none. */
export declare function knownEnd(value: unknown): string;

/** Export the result, and CloudFormation checks the parameters against it. */
export declare function templateRule(
  rule: { RuleCondition?: object; Assertions: readonly { Assert: object; AssertDescription?: string }[] },
  attributes?: Named,
): Resource;

/** Export the result. It takes `Description`, `Transform`, `Metadata`, `Globals`, and entries of any section as data. */
export declare function templateSettings(settings: {
  Description?: string;
  readonly [section: string]: unknown;
}): Resource;
