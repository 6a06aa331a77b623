import { EventSourceMapping, LambdaNode } from "@intentius/chant-lexicon-aws";
import { orders } from "./queues";
import { WORKER_TIMEOUT } from "./settings";

const consume = {
  Effect: "Allow",
  Action: ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"],
  Resource: orders.Arn,
};

export const worker = LambdaNode({
  Timeout: WORKER_TIMEOUT,
  Code: { ZipFile: "exports.handler = async (event) => console.log(event.Records.length);" },
  Policies: [{ PolicyName: "consume", PolicyDocument: { Version: "2012-10-17", Statement: [consume] } }],
});

export const delivery = new EventSourceMapping({
  EventSourceArn: orders.Arn,
  FunctionName: worker.func,
  BatchSize: 10,
});
