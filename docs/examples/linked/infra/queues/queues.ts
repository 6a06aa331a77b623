import { output, Queue } from "@intentius/chant-lexicon-aws";

export const dead = new Queue({});
export const inbox = new Queue({ RedrivePolicy: { deadLetterTargetArn: dead.Arn, maxReceiveCount: 5 } });

export const inboxArn = output(inbox.Arn, "InboxArn");
