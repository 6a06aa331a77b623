import { AWS, defaultTags, output, Queue, Sub } from "@intentius/chant-lexicon-aws";
import { WORKER_TIMEOUT } from "./settings";

export const tags = defaultTags([{ Key: "team", Value: "checkout" }]);

export const deadLetters = new Queue({ MessageRetentionPeriod: 14 * 24 * 60 * 60 });

export const orders = new Queue({
  QueueName: Sub`${AWS.StackName}-orders`,
  VisibilityTimeout: WORKER_TIMEOUT * 6,
  RedrivePolicy: { deadLetterTargetArn: deadLetters.Arn, maxReceiveCount: 5 },
});

export const ordersUrl = output(orders.QueueUrl, "OrdersUrl");
