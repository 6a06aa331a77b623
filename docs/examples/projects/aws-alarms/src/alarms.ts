import {
  Alarm,
  Condition,
  Equals,
  If,
  Not,
  Parameter,
  Ref,
  SNSSubscription,
  Topic,
} from "@intentius/chant-lexicon-aws";

export const queueName = new Parameter("String", { description: "The queue to watch" });
export const email = new Parameter("String", { description: "Who is told, if anyone", defaultValue: "" });
export const hasEmail = new Condition(Not(Equals(Ref(email), "")));

export const alerts = new Topic({});
export const toEmail = new SNSSubscription(
  { TopicArn: alerts, Protocol: "email", Endpoint: Ref(email) },
  { Condition: hasEmail },
);

export const backlog = new Alarm({
  Namespace: "AWS/SQS",
  MetricName: "ApproximateAgeOfOldestMessage",
  Dimensions: [{ Name: "QueueName", Value: Ref(queueName) }],
  Statistic: "Maximum",
  Period: 300,
  EvaluationPeriods: If(hasEmail, 3, 1),
  Threshold: 900,
  ComparisonOperator: "GreaterThanThreshold",
  AlarmActions: [alerts],
});
