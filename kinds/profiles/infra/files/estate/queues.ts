import { Queue } from "@intentius/chant-lexicon-aws";

export const deadLetters = new Queue({ SqsManagedSseEnabled: true, MessageRetentionPeriod: 1209600 });

export const jobs = new Queue({
  SqsManagedSseEnabled: true,
  RedrivePolicy: { deadLetterTargetArn: deadLetters.Arn, maxReceiveCount: 5 },
});
