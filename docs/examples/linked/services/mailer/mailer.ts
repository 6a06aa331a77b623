import { Parameter, Queue } from "@intentius/chant-lexicon-aws";

export const receiptsArn = new Parameter("String");
export const outbox = new Queue({});
