import type { SecurityGroup_Ingress } from "@intentius/chant-lexicon-aws";
import type { NumberValue, TextValue } from "./_values.ts";

export function fromAnywhere(port: NumberValue): SecurityGroup_Ingress {
  return { IpProtocol: "tcp", FromPort: port, ToPort: port, CidrIp: "0.0.0.0/0" };
}

/** A group is preferred to a range. With neither, nothing may connect. */
export function ingressFrom(
  port: NumberValue,
  group?: TextValue,
  range?: TextValue,
): SecurityGroup_Ingress[] | undefined {
  const rule = { IpProtocol: "tcp", FromPort: port, ToPort: port };
  if (group !== undefined) return [{ ...rule, SourceSecurityGroupId: group }];
  return range === undefined ? undefined : [{ ...rule, CidrIp: range }];
}

export interface FunctionDefaults {
  func?: { readonly [key: string]: unknown };
}

/** A function's role must know of a VPC that only `defaults` name. They fill the empty setting later. */
export function withNetwork<Options extends { VpcConfig?: unknown }>(
  props: Options,
  { func }: FunctionDefaults,
): Options {
  return { ...props, VpcConfig: props.VpcConfig ?? (func?.VpcConfig === undefined ? undefined : {}) };
}
