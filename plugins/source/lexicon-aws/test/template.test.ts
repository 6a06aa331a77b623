import { expect, test } from "@jest/globals";
import { createProject, sourcesOf } from "../../../../test/support/builds.ts";

const { build, problems } = sourcesOf(
  "aws",
  `AWS, AutoScalingGroup, Base64, Bucket, Condition, DbInstance, defaultTags, Equals, GetAtt, If, Join, LambdaNode, output,
   Parameter, Queue, Ref, S3Actions, Select, ServerlessFunction, Split, SsmParameter, Stack, stackOutput, Sub, Topic`,
);
const template = async (source, config) => JSON.parse((await build(source, config)).output);

test("references and intrinsics are written as CloudFormation spells them", async () => {
  const { Resources, Parameters, Outputs } = await template(`
    export const tier = new Parameter("String", { description: "Tier", defaultValue: "dev", noEcho: true });
    export const inbox = new Queue({});
    export const db = new DbInstance({}, { DependsOn: [inbox], DeletionPolicy: "Snapshot" });
    export const all = new Queue({ RedrivePolicy: [
      inbox, inbox.Ref, Ref("inbox"), GetAtt("inbox", "Arn"), db.Endpoint_Address, AWS.NoValue,
      Sub\`\${AWS.Region}/\${Ref(tier)}/\${inbox.Arn}/\${7}/\${"\${x}"}\`, Sub\`a-\${Join(",", ["b"])}\`,
      Select(1, Split(",", "a,b")), Base64("x"), { "Fn::Cidr": ["a", "b", inbox] },
    ] });
    export const url = output(inbox.QueueUrl, "Url");
    export const arn = stackOutput(inbox.Arn, { description: "Its ARN", exportName: "inbox" });`);

  const arn = { "Fn::GetAtt": ["inbox", "Arn"] };
  expect(Resources.all.Properties.RedrivePolicy).toEqual([
    ...Array(3).fill({ Ref: "inbox" }),
    arn,
    { "Fn::GetAtt": ["db", "Endpoint.Address"] },
    { Ref: "AWS::NoValue" },
    { "Fn::Sub": "${AWS::Region}/${tier}/${inbox.Arn}/7/${!x}" },
    { "Fn::Sub": ["a-${span_1}", { span_1: { "Fn::Join": [",", ["b"]] } }] },
    { "Fn::Select": ["1", { "Fn::Split": [",", "a,b"] }] },
    { "Fn::Base64": "x" },
    { "Fn::Cidr": ["a", "b", { Ref: "inbox" }] },
  ]);
  expect(Resources.db).toEqual({
    Type: "AWS::RDS::DBInstance",
    DependsOn: "inbox",
    DeletionPolicy: "Snapshot",
  });
  expect(Parameters).toEqual({ tier: { Type: "String", Description: "Tier", Default: "dev", NoEcho: true } });
  expect(Outputs).toEqual({
    arn: { Value: arn, Description: "Its ARN", Export: { Name: "inbox" } },
    Url: { Value: { "Fn::GetAtt": ["inbox", "QueueUrl"] } },
  });
});

test("class names follow the published rules, and each has a qualified alias", async () => {
  const types = {
    Vpc: "EC2::VPC",
    EC2VPC: "EC2::VPC",
    HttpApi: "ApiGatewayV2::Api",
    IamPolicy: "IAM::Policy",
    CfFunction: "CloudFront::Function",
    ECRRepository: "ECR::Repository",
    S3BucketPolicy: "S3::BucketPolicy",
    InternetGateway: "EC2::InternetGateway",
  };
  const names = Object.keys(types);
  const source = names.map((name) => `export const a${name} = new ${name}({});`).join("\n");
  const config = { lint: { rules: { "property-missing": "off" } } };
  const { Resources } = JSON.parse((await sourcesOf("aws", names.join()).build(source, config)).output);
  for (const name of names) expect(Resources[`a${name}`].Type).toBe(`AWS::${types[name]}`);
});

test("a nested type has a class under its parent's name, and a bare one if no other resource defines it", async () => {
  const { output } = await sourcesOf("aws", "Bucket, Bucket_CorsConfiguration, AccelerateConfiguration, Tag")
    .build(`
    export const site = new Bucket({
      CorsConfiguration: new Bucket_CorsConfiguration({ CorsRules: [] }),
      AccelerateConfiguration: new AccelerateConfiguration({ AccelerationStatus: "Enabled" }),
      Tags: [new Tag({ Key: "a", Value: "b" })],
    });`);
  expect(JSON.parse(output).Resources.site.Properties).toEqual({
    CorsConfiguration: { CorsRules: [] },
    AccelerateConfiguration: { AccelerationStatus: "Enabled" },
    Tags: [{ Key: "a", Value: "b" }],
  });
});

test("ownership and default tags go under a resource's own, in the style of each type", async () => {
  const { Resources } = await template(
    `export const tags = defaultTags([{ Key: "team", Value: "core" }, { Key: "cost", Value: "1" }]);
     export const queue = new Queue({ Tags: [{ Key: "team", Value: "mine" }] });
     export const setting = new SsmParameter({ Type: "String", Value: "x", Tags: { cost: "2" } });
     export const fleet = new AutoScalingGroup({ MinSize: "1", MaxSize: "2" });`,
    { ownership: { stack: "shop" } },
  );
  const pairs = Resources.queue.Properties.Tags.map(({ Key, Value }) => `${Key}=${Value}`);
  expect(pairs).toEqual(["chant:managed-by=chant", "chant:stack=shop", "cost=1", "team=mine"]);
  expect(Resources.setting.Properties.Tags).toMatchObject({ "chant:stack": "shop", cost: "2", team: "core" });
  expect(Resources.fleet.Properties.Tags).toContainEqual({
    Key: "cost",
    Value: "1",
    PropagateAtLaunch: true,
  });
});

test("logical ids are legal, and references follow them", async () => {
  const { Resources } = await template(`
    const first = new Topic({});
    export const pool = [first, new Topic({}, { DependsOn: [first, "pool_0"] })];`);
  expect(Object.keys(Resources)).toEqual(["pool0", "pool1"]);
  expect(Resources.pool1.DependsOn).toEqual(["pool0", "pool0"]);
});

test("an attribute that is given as a property is carried, with a warning", async () => {
  const { output, warnings } = await build('export const jobs = new Queue({ QueueUrl: "a" });');
  expect(JSON.parse(output).Resources.jobs.Properties).toEqual({ QueueUrl: "a" });
  expect(warnings).toMatchObject([{ ruleId: "property-unknown", severity: "warning" }]);
});

test("a serverless resource takes newer properties, and a misspelt one is questioned", async () => {
  const { warnings } = await build(
    'export const fn = new ServerlessFunction({ SnapStart: {}, Handlr: "a" });',
  );
  expect(warnings).toMatchObject([{ ruleId: "property-unknown", remedy: 'Did you mean "Handler"?' }]);
});

test("a serverless resource brings its transform", async () => {
  const built = await template(`export const fn = new ServerlessFunction({ Description: Ref("fnRole") });`);
  expect(built.Transform).toBe("AWS::Serverless-2016-10-31");
});

test("a type of the user's own is passed through", async () => {
  const project = createProject({
    "main.ts": `import { createResource } from "@intentius/chant/runtime";
      const Seed = createResource("Custom::Seed", "aws", {});
      export const seed = new Seed({ ServiceToken: "t", Rows: 3 });`,
  });
  const { data } = await project.host.run("build", {});
  expect(JSON.parse(data.output).Resources.seed).toEqual({
    Type: "Custom::Seed",
    Properties: { Rows: 3, ServiceToken: "t" },
  });
});

test.each([
  ["export const q = new Queue({ QueueNmae: 'x' });", "property-unknown 2:30 q.QueueNmae"],
  ["export const q = new Queue({ constructor: 'x' });", "property-unknown 2:30 q.constructor"],
  [
    "export const b = new Bucket({ VersioningConfiguration: {} });",
    'property-missing 2:31 b.VersioningConfiguration: the required property "Status"',
  ],
  [
    "export const q = new Queue({ Tags: { a: 'b' } });",
    "property-type 2:30 q.Tags: this is an object, but must be a list",
  ],
  ["export const q = new Queue({ QueueName: null });", "value-invalid 2:30 q.QueueName"],
  ["export const q = new Queue({ DelaySeconds: 0 / 0 });", "value-invalid 2:30 q.DelaySeconds: NaN"],
  ["export const q = new Queue({ QueueName: Ref('nothing') });", "reference-invalid 2:30 q.QueueName"],
  ["export const q = new Queue({}, { DeletionPolicy: 'Keep' });", "property-type 2:34 q.DeletionPolicy"],
  [
    "const t = new Topic({});\nexport const q = new Queue({ QueueName: t });",
    "reference-invalid 3:30 q.QueueName: this AWS::SNS::Topic is not exported",
  ],
  [
    "export const a_b = new Topic({});\nexport const ab = new Topic({});",
    'logical id "ab" is also that of "a_b"',
  ],
  ["export const o = output('x', 'my-name');", '"my-name" is not a logical id'],
  ["export const fn = LambdaNode({ Code: {}, Timeuot: 3 });", "fnFunc.Timeuot: there is no such property"],
])("%s", async (source, expected) => {
  expect(await problems(source)).toEqual([expect.stringContaining(expected)]);
});

test.each([
  [
    "GetAtt(t, 'Nope')",
    'attribute-unknown 3:30 q.QueueName: the schema of AWS::SNS::Topic has no attribute "Nope"',
  ],
  ["GetAtt('t', 'TopicAnr')", "attribute-unknown 3:30"],
  ["GetAtt(t)", "value-invalid 3:30"],
  ["GetAtt(p, 'Value')", 'reference-invalid 3:30 q.QueueName: "p" is a parameter'],
  ["Ref(c)", '"c" is a condition'],
  ["If('t', 'a', 'b')", '"t" is a resource'],
  ["Ref('AWS::Regoin')", 'nothing called "AWS::Regoin"'],
  ["'a' }, { DependsOn: c", 'q.DependsOn: "c" is a condition'],
  ["'a' }, { Condition: p", 'q.Condition: "p" is a parameter'],
])("a reference is checked against what it names: %s", async (value, expected) => {
  const source = `export const t = new Topic({}), p = new Parameter("String"), c = new Condition(Equals(p, "a"));
export const q = new Queue({ QueueName: ${value} });`;
  expect(await problems(source)).toEqual([expect.stringContaining(expected)]);
});

test("GetAtt takes a nested stack's outputs, and only warns of a property's name", async () => {
  const { warnings } = await build(`
    export const inner = new Stack({ TemplateURL: "u" }), t = new Topic({});
    export const q = new Queue({ QueueName: GetAtt(inner, "Outputs.Name"), KmsMasterKeyId: GetAtt(t, "DisplayName") });`);
  expect(warnings).toMatchObject([
    { ruleId: "attribute-unknown", message: expect.stringContaining("DisplayName") },
  ]);
});

test("S3Actions folds as data", async () => {
  const { Resources } = await template(
    "export const q = new Queue({ RedrivePolicy: [...S3Actions.ReadOnly] });",
  );
  expect(Resources.q.Properties.RedrivePolicy).toContain("s3:GetObject");
  expect(Resources.q.Properties.RedrivePolicy.join()).not.toMatch(/Put|Delete|\*/);
});

test("a template past CloudFormation's limit is built, with one warning", async () => {
  const queues = Array.from({ length: 502 }, (_item, index) => `export const q${index} = new Queue({});`);
  expect((await build(queues.join("\n"))).warnings).toMatchObject([{ ruleId: "template-too-large" }]);
});
