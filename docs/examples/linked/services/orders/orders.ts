import { output, Parameter, Queue } from "@intentius/chant-lexicon-aws";

export const inboxArn = new Parameter("String");
export const receipts = new Queue({});

export const receiptsArn = output(receipts.Arn, "ReceiptsArn");
