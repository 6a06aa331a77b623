/** The same CloudFormation resources, as a chant project and as a CDK app. Each unit is five resources. */
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { writeFile } from "./files.ts";
import type { Peer } from "./peers.ts";

const FILES_PER_DIRECTORY = 100;

/** Each unit but the first uses the topic of one earlier unit, and the dead letters of another. */
function usedBy(unit: number): { topic: number; dead: number } {
  return { topic: Math.floor(unit / 2), dead: Math.floor(unit / 3) };
}

function pathOf(unit: number): string {
  return `group${Math.floor(unit / FILES_PER_DIRECTORY)}/unit${unit}`;
}

function chantSource(unit: number): string {
  const { topic, dead } = usedBy(unit);
  const imports = [
    `import { topic${topic} } from "../${pathOf(topic)}";`,
    `import { dead${dead} } from "../${pathOf(dead)}";`,
  ];
  return `import { Bucket, Queue, SNSSubscription, Topic } from "@intentius/chant-lexicon-aws";
${unit === 0 ? "" : imports.join("\n")}

const tags = [{ Key: "unit", Value: "${unit}" }];

export const dead${unit} = new Queue({ MessageRetentionPeriod: 1209600, Tags: tags });
export const queue${unit} = new Queue({
  VisibilityTimeout: 60,
  RedrivePolicy: { deadLetterTargetArn: dead${dead}.Arn, maxReceiveCount: 5 },
});
export const topic${unit} = new Topic({ DisplayName: "Unit ${unit}", Tags: tags });
export const feed${unit} = new SNSSubscription({ TopicArn: topic${topic}, Protocol: "sqs", Endpoint: queue${unit}.Arn });
export const bucket${unit} = new Bucket({ VersioningConfiguration: { Status: "Enabled" }, Tags: tags });
`;
}

export function generateChantProject(root: string, units: number): string {
  writeFile(root, "chant.config.ts", 'export default { lexicons: ["aws"] };\n');
  for (let unit = 0; unit < units; unit += 1) writeFile(root, `src/${pathOf(unit)}.ts`, chantSource(unit));
  return root;
}

/** One JavaScript file of L1 constructs that imports only the modules it needs, which is CDK at its fastest. */
export function generateCdkApp(root: string, units: number, cdk: Peer): string {
  writeFile(
    root,
    "app.cjs",
    `const { App, Stack } = require("aws-cdk-lib/core");
const { CfnBucket } = require("aws-cdk-lib/aws-s3");
const { CfnSubscription, CfnTopic } = require("aws-cdk-lib/aws-sns");
const { CfnQueue } = require("aws-cdk-lib/aws-sqs");

const context = { "@aws-cdk/core:stackResourceLimit": 0 };
const app = new App({ outdir: "out", analyticsReporting: false, stackTraces: false, treeMetadata: false, context });
const stack = new Stack(app, "bench");
const topics = [];
const deads = [];
for (const [unit, used] of require("./units.json").entries()) {
  const tags = [{ key: "unit", value: String(unit) }];
  deads.push(new CfnQueue(stack, "dead" + unit, { messageRetentionPeriod: 1209600, tags }));
  const redrivePolicy = { deadLetterTargetArn: deads[used.dead].attrArn, maxReceiveCount: 5 };
  const queue = new CfnQueue(stack, "queue" + unit, { visibilityTimeout: 60, redrivePolicy });
  topics.push(new CfnTopic(stack, "topic" + unit, { displayName: "Unit " + unit, tags }));
  new CfnSubscription(stack, "feed" + unit, { topicArn: topics[used.topic].ref, protocol: "sqs", endpoint: queue.attrArn });
  new CfnBucket(stack, "bucket" + unit, { versioningConfiguration: { status: "Enabled" }, tags });
}
app.synth();
`,
  );
  writeFile(
    root,
    "units.json",
    Array.from({ length: units }, (_unset, unit) => usedBy(unit)),
  );
  symlinkSync(join(cdk.directory, "node_modules"), join(root, "node_modules"));
  return root;
}

const QUEUE = 'import { Queue } from "@intentius/chant-lexicon-aws";\n';
const DEEPEST = 100;

/** The same number of resources in each of several shapes, a directory for each. */
export function generateShapes(root: string, size: number): string {
  const indexes = Array.from({ length: size }, (_unset, index) => index);
  const each = (line: (index: number) => string): string => indexes.map(line).join("\n");
  const queue = (name: string, value = '"jobs"'): string =>
    `export const ${name} = new Queue({ QueueName: ${value} });`;

  writeFile(root, "chant.config.json", {});
  writeFile(root, "single/all.ts", QUEUE + each((index) => queue(`q${index}`)));
  writeFile(
    root,
    "barrel/index.ts",
    each((index) => `export * from "./q${index}";`),
  );
  writeFile(root, "fan-in/hub.ts", QUEUE + each((index) => `export const name${index} = "q${index}";`));
  for (const index of indexes) {
    const name = `q${index}`;
    const next = `import { q${index + 1} } from "./q${index + 1}";\n${queue(name, `q${index + 1}.Arn`)}`;
    writeFile(root, `chain/${name}.ts`, QUEUE + (index + 1 < size ? next : queue(name)));
    writeFile(root, `barrel/${name}.ts`, QUEUE + queue(name));
    writeFile(
      root,
      `fan-in/${name}.ts`,
      `${QUEUE}import * as hub from "./hub";\n${queue(name, `hub.name${index}`)}`,
    );
    writeFile(root, `deep/${"d/".repeat(index % DEEPEST)}${name}.ts`, QUEUE + queue(name));
  }

  const deployment =
    'new Deployment({ selector: {}, template: { spec: { containers: [{ name: "app" }] } } })';
  const manifests = each((index) => `export const d${index} = ${deployment};`);
  writeFile(root, "k8s/all.ts", `import { Deployment } from "chant-host/k8s";\n${manifests}`);
  return root;
}

/** A workspace of chant members, with five resources in each. */
export function generateChantWorkspace(root: string, size: number): string {
  const members = Array.from({ length: size }, (_unset, index) => ({
    name: `stack-${index}`,
    dir: `stacks/s${index}`,
    kind: "chant",
  }));
  writeFile(root, "chant.workspace.json", { name: "stacks", schema: 1, members });
  for (const { dir } of members) generateChantProject(join(root, dir), 1);
  return root;
}
