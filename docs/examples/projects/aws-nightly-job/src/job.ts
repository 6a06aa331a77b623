import { propagate } from "@intentius/chant";
import { EventRule, LambdaPython, LogGroup, Permission, Sub } from "@intentius/chant-lexicon-aws";

const code = ["def handler(event, context):", '    print("tidying up")', ""].join("\n");

export const tidy = propagate(LambdaPython({ Code: { ZipFile: code }, Timeout: 120 }), {
  Tags: [{ Key: "schedule", Value: "nightly" }],
});

export const logs = new LogGroup({ LogGroupName: Sub`/aws/lambda/${tidy.func.Ref}`, RetentionInDays: 30 });

export const nightly = new EventRule({
  ScheduleExpression: "cron(0 3 * * ? *)",
  Targets: [{ Id: "tidy", Arn: tidy.func.Arn }],
});

export const mayInvoke = new Permission({
  FunctionName: tidy.func,
  Action: "lambda:InvokeFunction",
  Principal: "events.amazonaws.com",
  SourceArn: nightly.Arn,
});
