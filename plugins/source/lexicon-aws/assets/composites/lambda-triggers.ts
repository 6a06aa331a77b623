import {
  composite,
  EventRule,
  EventSourceMapping,
  knownEnd,
  Queue,
  SNSSubscription,
  SQSActions,
  Topic,
} from "@intentius/chant-lexicon-aws";
import type { Permission } from "@intentius/chant-lexicon-aws";
import { isNumber } from "@intentius/chant/compose";
import { allow, inlinePolicy } from "./_iam.ts";
import { functionProps, makeFunction, mayInvoke } from "./_lambda.ts";
import { withNetwork } from "./_network.ts";
import type { NumberValue, TextValue } from "./_values.ts";
import type { LambdaMembers, LambdaOptions } from "./lambda.ts";

export interface LambdaApiOptions extends LambdaOptions {
  /** The API that may call it */
  sourceArn?: TextValue;
}

export interface InvokedLambdaMembers extends LambdaMembers {
  permission: Permission;
}

/** A function that API Gateway may call. */
export const LambdaApi = composite<LambdaApiOptions, InvokedLambdaMembers>("LambdaApi", (props, defaults) => {
  const { role, func } = makeFunction(functionProps(props, ["sourceArn"], defaults));
  return { role, func, permission: mayInvoke("apigateway", func, props.sourceArn) };
});

export interface LambdaEventBridgeOptions extends LambdaOptions {
  /** Give this, or `schedule`, or both */
  eventPattern?: object;
  schedule?: TextValue;
  ruleName?: TextValue;
  /** On by default */
  enabled?: boolean;
}

export interface LambdaRuleMembers extends InvokedLambdaMembers {
  rule: EventRule;
}

/** A function that an EventBridge rule calls. */
export const LambdaEventBridge = composite<LambdaEventBridgeOptions, LambdaRuleMembers>(
  "LambdaEventBridge",
  (props, defaults) => {
    const { eventPattern, schedule, enabled = true } = props;
    if (eventPattern === undefined && schedule === undefined)
      throw new TypeError("LambdaEventBridge needs an eventPattern or a schedule");
    const own = ["eventPattern", "schedule", "ruleName", "enabled"];
    const { role, func } = makeFunction(functionProps(props, own, defaults));
    const rule = new EventRule({
      Name: props.ruleName,
      EventPattern: eventPattern,
      ScheduleExpression: schedule,
      State: enabled ? "ENABLED" : "DISABLED",
      Targets: [{ Id: "Target0", Arn: func.Arn }],
    });
    return { role, func, rule, permission: mayInvoke("events", func, rule.Arn) };
  },
);

export interface LambdaScheduledOptions extends Omit<LambdaEventBridgeOptions, "eventPattern"> {
  /** Such as `rate(5 minutes)` */
  schedule: TextValue;
}

/** A function that runs on a schedule. */
export const LambdaScheduled = composite<LambdaScheduledOptions, LambdaRuleMembers>(
  "LambdaScheduled",
  (props, defaults) => LambdaEventBridge(withNetwork(props, defaults)),
);

/** Another name for `LambdaScheduled`. */
export const ScheduledLambda = LambdaScheduled;

function isFifo(name: TextValue | undefined): boolean {
  return knownEnd(name).endsWith(".fifo");
}

export interface LambdaSnsOptions extends LambdaOptions {
  topicName?: TextValue;
}

export interface LambdaSnsMembers extends InvokedLambdaMembers {
  topic: Topic;
  subscription: SNSSubscription;
}

/** A topic, and a function that is subscribed to it. */
export const LambdaSns = composite<LambdaSnsOptions, LambdaSnsMembers>("LambdaSns", (props, defaults) => {
  if (isFifo(props.topicName)) throw new TypeError("a FIFO topic can't call a function: use LambdaSqs");
  const { role, func } = makeFunction(functionProps(props, ["topicName"], defaults));
  const topic = new Topic({ TopicName: props.topicName });
  const subscription = new SNSSubscription({
    TopicArn: topic.TopicArn,
    Protocol: "lambda",
    Endpoint: func.Arn,
  });
  return { role, func, topic, subscription, permission: mayInvoke("sns", func, topic.TopicArn) };
});

export interface LambdaSqsOptions extends LambdaOptions {
  /** One that ends in .fifo makes a FIFO queue */
  queueName?: TextValue;
  /** 10 by default */
  batchSize?: NumberValue;
  /** In seconds */
  maxBatchingWindow?: NumberValue;
}

export interface LambdaSqsMembers extends LambdaMembers {
  queue: Queue;
  eventSourceMapping: EventSourceMapping;
}

/** A queue, and a function that works it off. */
export const LambdaSqs = composite<LambdaSqsOptions, LambdaSqsMembers>("LambdaSqs", (props, defaults) => {
  const isOrdered = isFifo(defaults.queue?.QueueName ?? props.queueName);
  const batchSize = defaults.eventSourceMapping?.BatchSize ?? props.batchSize ?? 10;
  const isLarge = isNumber(batchSize) && batchSize > 10;
  if (isOrdered && isLarge)
    throw new RangeError("LambdaSqs takes a batchSize of at most 10 for a FIFO queue");
  const queue = new Queue({
    QueueName: props.queueName,
    FifoQueue: isOrdered ? true : undefined,
    // Lambda refuses a queue whose messages would reappear while the function still runs.
    VisibilityTimeout: defaults.func?.Timeout ?? props.Timeout,
  });
  const own = ["queueName", "batchSize", "maxBatchingWindow"];
  const { role, func } = makeFunction(functionProps(props, own, defaults), [
    inlinePolicy("SQSReceive", [allow(SQSActions.ReceiveMessage, queue.Arn)]),
  ]);
  const eventSourceMapping = new EventSourceMapping({
    EventSourceArn: queue.Arn,
    FunctionName: func.Arn,
    BatchSize: batchSize,
    // Lambda takes a larger batch only with a window.
    MaximumBatchingWindowInSeconds: props.maxBatchingWindow ?? (isLarge ? 1 : undefined),
  });
  return { role, func, queue, eventSourceMapping };
});
