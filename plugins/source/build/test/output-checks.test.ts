import { describe, expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { createProject } from "../../../../test/support/builds.ts";

const HEADER = `import * as aws from "chant-host/aws"; import * as k8s from "chant-host/k8s"; import * as gh from "chant-host/github";\n`;
const LENIENT = { lint: { rules: { "property-missing": "off", WK8006: "warning" } } };

const pod = (container, spec = "") =>
  `k8s.Pod({ spec: { ${spec} containers: [{ name: "a", image: "a:1", ${container} }] } })`;
const flow = (on, job) => `gh.Workflow({ on: "${on}", jobs: { a: { runsOn: "linux", ${job} } } })`;
const step = (on, props) => flow(on, `steps: [{ ${props} }]`);
const ingress = (rule) =>
  `aws.SecurityGroup({ SecurityGroupIngress: [{ IpProtocol: "tcp", CidrIp: "0.0.0.0/0", ${rule} }] })`;
const policy = (statement) =>
  `aws.ManagedPolicy({ PolicyDocument: { Statement: { ${statement}, Resource: "*" } } })`;
const database = (props) =>
  `aws.DbInstance({ StorageEncrypted: true, DeletionProtection: true, ...{ ${props} } })`;
const task = (container) => `aws.TaskDefinition({ ContainerDefinitions: [{ ${container} }] })`;
const checkout = (ref) => `uses: "actions/checkout@v4", with: { ref: "\${{ ${ref} }}" }`;

/** Each rule, with what breaks it and the nearest thing that doesn't. `@` stands for the difference. */
const RULES = [
  ["WAW011", 'aws.Function({ Runtime: "@" })', "nodejs16.x", "nodejs22.x"],
  ["WAW018", "aws.Bucket({ PublicAccessBlockConfiguration: { BlockPublicPolicy: @ } })", "false", "true"],
  ["WAW019", ingress("FromPort: @, ToPort: 80"), "20", "23"],
  ["WAW020", policy('Effect: "@", Action: ["*"]'), "Allow", "Deny"],
  ...[
    `'{ "Statement": [{ "Effect": "Allow", "Action": "@", "Resource": "*" }] }'`,
    'aws.JsonText({ Statement: [{ Effect: "Allow", Action: "@", Resource: aws.AWS.StackId }] })',
  ].map((text) => ["WAW020", `aws.ManagedPolicy({ PolicyDocument: ${text} })`, "*", "s3:*"]),
  [
    "WAW021",
    database("@"),
    "StorageEncrypted: false",
    'StorageEncrypted: undefined, SourceDBInstanceIdentifier: "a"',
  ],
  ["WAW028", "aws.EC2Volume({ @ })", "", "Encrypted: true"],
  [
    "WAW032",
    'aws.TaskDefinition({ Volumes: [{ EFSVolumeConfiguration: { TransitEncryption: "@" } }] })',
    "DISABLED",
    "ENABLED",
  ],
  ["WAW038", database("PubliclyAccessible: @"), '"true"', "false"],
  ["WAW039", database("BackupRetentionPeriod: @"), "0", "7"],
  ["WAW040", database("DeletionProtection: @"), "false", "true"],
  ["WAW041", "aws.DBProxy({ @ })", "", "RequireTLS: true"],
  ["WAW044", 'aws.Listener({ Protocol: "HTTP", DefaultActions: [{ Type: "@" }] })', "forward", "redirect"],
  ["WAW045", 'aws.Listener({ SslPolicy: "ELBSecurityPolicy-@" })', "2016-08", "TLS13-1-2-2021-06"],
  ["WAW046", task('Environment: [{ Name: "@", Value: "hunter22" }]'), "DB_PASSWORD", "DB_PASSWORD_FILE"],
  ["WAW047", task("Privileged: @"), "true", "false"],
  ["WAW051", 'aws.UserPoolClient({ AllowedOAuthFlows: ["@"] })', "implicit", "code"],
  ["WAW058", "aws.Trail({ IsLogging: @ })", "false", "true"],
  ["password-in-template", database('MasterUserPassword: "@"'), "hunter2222", "{{resolve:secretsmanager:a}}"],
  ["WK8005", pod('env: [{ name: "API_TOKEN", value: "@" }]'), "hunter22", "$(OTHER)"],
  ["WK8006", pod('...{ image: "registry:5000/a@" }'), "", ":1"],
  ["WK8041", pod('env: [{ name: "A", value: "AKIA" + "A".repeat(@) }]'), "16", "3"],
  ["WK8042", 'k8s.ConfigMap({ data: { a: "-----BEGIN " + "@-----" } })', "EC PRIVATE KEY", "CERTIFICATE"],
  ["WK8202", pod("securityContext: { privileged: @ }"), "true", "false"],
  ["WK8207", pod("", "hostNetwork: @,"), "true", "false"],
  ["WK8208", pod("", "hostPID: @,"), "true", "false"],
  ["WK8209", pod("", "hostIPC: @,"), "true", "false"],
  [
    "WK8305",
    'k8s.Ingress({ rules: [{ http: { paths: [{ backend: { service: { name: "s", port: { number: @ } } } }] } }] }), s = new k8s.Service({ ports: [{ port: 80 }] })',
    "81",
    "80",
  ],
  ["WK8306", pod('command: ["@"]'), "-v", "sh"],
  ["volume-unknown", pod('volumeMounts: [{ name: "@" }]', 'volumes: [{ name: "data" }],'), "date", "data"],
  [
    "service-selects-nothing",
    'k8s.Service({ selector: { app: "@" } }), p = new k8s.Pod({ metadata: { name: "it", labels: { app: "a" } } })',
    "b",
    "a",
  ],
  [
    "GHA018",
    step("@", checkout("github.event.pull_request.head.sha")),
    "pull_request_target",
    "pull_request",
  ],
  ["GHA033", flow("push", 'permissions: "@"'), "write-all", "read-all"],
  [
    "GHA036",
    step("issues", 'run: "echo ${{ @ }}"'),
    "github.event.issue.title",
    "contains(github.event.issue.title, 'a')",
  ],
  ["GHA037", step("issues", 'run: "echo A=${{ github.@ }} >> $GITHUB_ENV"'), "head_ref", "sha"],
  ["GHA038", step("workflow_run", checkout("github.@")), "event.workflow_run.head_sha", "sha"],
  ["GHA039", flow("push", `if: "github.@ == 'a'"`), "event.head_commit.author.name", "actor"],
  ["GHA040", flow("@", '...{ runsOn: ["self-hosted"] }'), "pull_request", "push"],
  ["GHA042", flow("push", 'env: { ALL: "${{ toJSON(@) }}" }'), "secrets", "vars"],
  [
    "GHA044",
    step("push", 'uses: "a/b@v1", with: { password: "@" }'.replace("@v1", "\\u0040v1")),
    "hunter22",
    "${{ secrets.A }}",
  ],
  ["GHA050", step("pull_request_target", 'uses: "actions/cache@\\u0040v4"'), "", "/restore"],
  ["GHA052", step("push", 'run: "curl -s example.org | @"'), "sudo bash", "sha256sum"],
  ["GHA053", step("push", 'run: "echo ::@ name=A::b"'), "set-env", "notice"],
  ["GHA054", step("push", 'run: "echo ::@ name=A::b"'), "set-output", "notice"],
];

test.each(RULES)(
  "%s warns at the source's line, and passes the nearest safe form",
  async (id, template, risky, safe) => {
    const findings = async (word) => {
      const source = `${HEADER}\nexport const it = new ${template.replace(/@(?!v4)/, () => word)};`;
      const { warnings } = (
        await createProject({ "a.ts": source }, LENIENT).host.run("build", { strict: true, env: "prod" })
      ).data;
      return warnings.map(({ ruleId, severity, line, entity, remedy }) => [
        ruleId,
        severity,
        line,
        entity,
        remedy !== "",
      ]);
    };
    expect(await findings(risky)).toEqual([[id, "warning", 3, "it", true]]);
    expect(await findings(safe)).toEqual([]);
  },
);

describe("a finding", () => {
  const SOURCE = `${HEADER}export const bastion = new ${ingress("FromPort: 22, ToPort: 22")};\nexport const web = new ${ingress("FromPort: 22, ToPort: 22")};`;
  const withLint = (lint) =>
    createProject(
      { "a.ts": SOURCE },
      { lint: { ...lint, rules: { "property-missing": "off", WAW019: "error" } } },
    );
  const waivers = [{ rule: "WAW019", entity: "bastion", reason: "It is the way in." }];

  test("can be made an error, and waived for one entity alone", async () => {
    await expect(withLint({ waivers }).host.run("build", {})).rejects.toMatchObject({
      code: "WAW019",
      location: { line: 3, column: 67 },
      document: { waived: [{ entity: "bastion", reason: "It is the way in." }] },
    });
  });

  test("is not waived without a reason", async () => {
    const { host } = withLint({ waivers: [{ ...waivers[0], reason: " " }] });
    await expect(host.run("build", {})).rejects.toMatchObject({ code: "project-config-invalid" });
  });

  test("goes through the reporters", async () => {
    const { stdout, exitCode } = await withLint({ waivers }).chant(["build", "--report", "github"]);
    expect([exitCode, stdout]).toEqual([
      1,
      expect.stringMatching(/^::error file=a.ts,line=3,.*WAW019.*port 22\n$/),
    ]);
  });

  test("is described in SARIF", async () => {
    const { stdout } = await withLint({ waivers }).chant(["build", "--report", "sarif"]);
    expect(JSON.stringify(JSON.parse(stdout).runs[0].tool.driver.rules)).toContain(
      "A security group opens SSH",
    );
  });
});

test("a plugin can check a lexicon's items", async () => {
  const { host } = createTestWorkspace({
    declaration: null,
    hostConfig: { plugins: { "./acme": true } },
    files: {
      "src/a.ts": `${HEADER}export const jobs = new aws.Queue({\n  DelaySeconds: 5 });`,
      "acme/chant-plugin.json": {
        id: "acme",
        description: "Checks queues",
        api: "^1.1.0",
        contributes: [
          { point: "build.check", name: "delays", handler: "./check.mjs", data: { lexicon: "aws" } },
        ],
      },
      "acme/check.mjs": `export default ({ items }) =>
        items.map((item) => ({ item, path: ["Properties", "DelaySeconds"], code: "ACME1", message: item.type, remedy: "No." }));`,
    },
  });
  expect((await host.run("build", { path: "src" })).data.warnings).toMatchObject([
    { ruleId: "ACME1", line: 3, column: 3, message: "jobs.DelaySeconds: AWS::SQS::Queue" },
  ]);
});

describe("lint.policies", () => {
  const run = (text, input = {}, lint = {}) =>
    createProject(
      {
        "a.ts": `${HEADER}export const settings = new k8s.ConfigMap({ data: { a: "b" } });`,
        "policies/org.ts": text,
      },
      { lint: { policies: ["policies/org.ts"], ...lint } },
    ).host.run("build", { strict: true, ...input });
  const LABELS = `import { getPrimaryOutput } from "@intentius/chant/lint/post-synth";
    import { parseYAML } from "@intentius/chant/yaml";
    export const labels = { id: "ORG-1", description: "Label it", check({ outputs, entities, env }) {
      const { metadata } = parseYAML(getPrimaryOutput(outputs.get("k8s")));
      const message = [metadata.name, entities.get("settings").props.data.a, env].join();
      return env === "prod" ? [{ checkId: "ORG-1", severity: "error", message, entity: "settings" }] : [];
    } };`;

  test("see the output, the entities and the environment, and are no sources", async () => {
    expect((await run(LABELS)).data.fold).toEqual({ folded: 1, ran: [] });
    await expect(run(LABELS, { env: "prod" })).rejects.toMatchObject({
      code: "ORG-1",
      message: "settings: settings,b,prod",
      location: { file: "a.ts", line: 2 },
    });
    expect(
      (await run(LABELS, { env: "prod" }, { rules: { "ORG-1": "warning" } })).data.warnings,
    ).toHaveLength(1);
  });

  test.each([
    ["export const a = 1;", "build-policy-invalid"],
    ['export const a = { id: "A", description: "", check() {} };', "build-policy-invalid"],
    ['export const a = { id: "A", description: "", check() { throw new Error("no"); } };', "source-failed"],
    ['import { writeFileSync } from "node:fs"; writeFileSync("a", "");', "sandbox-denied"],
  ])("never pass by failing: %s", async (text, code) => {
    await expect(run(text)).rejects.toMatchObject({ code, location: { file: "policies/org.ts" } });
  });
});
