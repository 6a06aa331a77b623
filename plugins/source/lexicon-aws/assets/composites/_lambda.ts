import { Permission } from "@intentius/chant-lexicon-aws";
import type { Function, Function_Environment, Role_Policy } from "@intentius/chant-lexicon-aws";
import { mergeDefaults } from "@intentius/chant";
import { each, entriesOf, objectOf } from "@intentius/chant/compose";
import { LambdaFunction } from "./lambda.ts";
import type { LambdaMembers, LambdaOptions } from "./lambda.ts";
import { withNetwork } from "./_network.ts";
import type { FunctionDefaults } from "./_network.ts";
import { unlessEmpty } from "./_values.ts";
import type { TextValue } from "./_values.ts";

/** The props that are the function's, without the composite's `own`. Any other is passed on, and so is checked. */
export function functionProps(
  props: LambdaOptions,
  own: readonly string[],
  defaults: FunctionDefaults,
): LambdaOptions {
  const entries = each(entriesOf({ ...withNetwork(props, defaults) }), (entry) =>
    own.includes(entry.key) ? undefined : entry,
  );
  return objectOf(entries) as unknown as LambdaOptions;
}

/** A function and its role, with a composite's policies ahead of the caller's, and its variables under them. */
export function makeFunction(
  props: LambdaOptions,
  policies: readonly Role_Policy[] = [],
  Variables?: object,
): LambdaMembers {
  const { role, func } = LambdaFunction({
    ...props,
    Policies: unlessEmpty([...policies, ...(props.Policies ?? [])]),
    Environment: Variables
      ? mergeDefaults({ Variables } as Function_Environment, props.Environment)
      : props.Environment,
  });
  return { role, func };
}

export function mayInvoke(
  service: string,
  func: Function,
  sourceArn?: TextValue,
  account?: TextValue,
): Permission {
  return new Permission({
    Action: "lambda:InvokeFunction",
    FunctionName: func.Arn,
    Principal: `${service}.amazonaws.com`,
    SourceArn: sourceArn,
    SourceAccount: account,
  });
}
