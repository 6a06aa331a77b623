import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { loadAll } from "js-yaml";
import { sourcesOf } from "../../../../test/support/builds.ts";
import { builtBothWays } from "../../../../test/support/composites.ts";

const NAMES = `APIKeysKey, BigQueryTable, CloudFunction, ComputeInstance, defaultAnnotations, defaultLabels, GCP, IAMPolicyMember, PubSubSubscription,
  PubSubTopic, RunRoles, StorageBucket, StorageBucket_Versioning, Sub`;
const { build, problems } = sourcesOf("gcp", NAMES);
const manifests = async (source, config) => loadAll((await build(source, config)).output);

async function buildWith(env, source, input = { strict: true }) {
  const files = {
    "chant.config.json": {},
    "main.ts": `import { ${NAMES} } from "chant-host/gcp";\n${source}`,
  };
  return (await createTestWorkspace({ declaration: null, files, env }).host.run("build", input)).data.output;
}

test.each([
  ["VPCNetwork VPC", "compute", "ComputeNetwork"],
  ...["Subnetwork", "Router", "RouterNAT", "Firewall", "SecurityPolicy"].map((name) => [
    name,
    "compute",
    `Compute${name}`,
  ]),
  ["GKECluster", "container", "ContainerCluster"],
  ["NodePool", "container", "ContainerNodePool"],
  ["GCPServiceAccount", "iam", "IAMServiceAccount"],
  ["CloudRunService", "run", "RunService"],
  ["CloudFunction", "cloudfunctions", "CloudFunctionsFunction"],
  ["ServicenetworkingConnection", "servicenetworking", "ServiceNetworkingConnection"],
  ["PubSubTopic PubsubTopic", "pubsub", "PubSubTopic"],
  ["DNSRecordSet RecordSet", "dns", "DNSRecordSet"],
  ...Object.entries({
    KMSKeyRing: "kms",
    KMSCryptoKey: "kms",
    SecretManagerSecret: "secretmanager",
    SecretManagerSecretVersion: "secretmanager",
    FilestoreInstance: "filestore",
    ArtifactRegistryRepository: "artifactregistry",
  }).map(([kind, group]) => [kind, group, kind]),
])("%s is in %s, as %s", async (names, group, kind) => {
  const config = { lint: { rules: { "property-missing": "off" } } };
  for (const name of names.split(" ")) {
    const { output } = await sourcesOf("gcp", name).build(`export const myOne = new ${name}({});`, config);
    expect(output).toBe(
      `apiVersion: ${group}.cnrm.cloud.google.com/v1beta1\nkind: ${kind}\nmetadata:\n  name: my-one\n`,
    );
  }
});

test("a resource is a reference by the name that it gets, with what the field takes", async () => {
  const { output } = await builtBothWays(
    "gcp",
    `export const a = new lexicon.PubSubTopic({ metadata: { name: "orders", namespace: "shop" } });
     export const b = new lexicon.PubSubSubscription({ topicRef: a, filter: lexicon.Sub\`\${a.name} \${1}\`, resourceID: a });
     export const c = new lexicon.IAMPolicyMember({ resourceRef: b, role: lexicon.RunRoles.Invoker, member: b.name });`,
  );
  expect(loadAll(output).map(({ spec }) => spec)).toEqual([
    undefined,
    { topicRef: { name: "orders", namespace: "shop" }, filter: "orders 1", resourceID: "orders" },
    {
      resourceRef: {
        apiVersion: "pubsub.cnrm.cloud.google.com/v1beta1",
        kind: "PubSubSubscription",
        name: "b",
      },
      role: "roles/run.invoker",
      member: "b",
    },
  ]);
});

test("nested classes, a spec's own metadata, shared labels and a function's project", async () => {
  const [bucket, hook, machine] = await manifests(
    `export const labels = defaultLabels({ team: "core", tier: "web" });
     export const notes = defaultAnnotations({ "cnrm.cloud.google.com/project-id": "shop" });
     export const bucket = new StorageBucket({
       metadata: { labels: { team: "mine" } },
       versioning: new StorageBucket_Versioning({ enabled: true }),
       softDeletePolicy: { retentionDurationSeconds: 0 },
     });
     export const hook = new CloudFunction({ region: "r", runtime: "nodejs22" });
     export const machine = new ComputeInstance({ specMetadata: [{ key: "k", value: "v" }] });`,
    { ownership: { stack: "shop" } },
  );
  expect(bucket.spec).toEqual({
    versioning: { enabled: true },
    softDeletePolicy: { retentionDurationSeconds: 0 },
  });
  expect(bucket.metadata.labels).toEqual({
    "app.kubernetes.io/managed-by": "chant",
    "chant.intentius.io/stack": "shop",
    team: "mine",
    tier: "web",
  });
  expect(hook.spec.projectRef).toEqual({ external: "projects/shop" });
  expect(machine.spec).toEqual({ metadata: [{ key: "k", value: "v" }] });
});

const SETTINGS = `export const notes = defaultAnnotations({ project: GCP.ProjectId });
  export const a = new StorageBucket({ location: GCP.Region, resourceID: Sub\`\${GCP.ProjectId}-\${GCP.Zone}\` });`;

test("the environment gives the project, region and zone anywhere, to files that run in the sandbox too", async () => {
  const env = { GCP_PROJECT_ID: "shop", GCP_REGION: "", GCP_ZONE: undefined };
  const output = await buildWith(env, SETTINGS);
  expect(loadAll(output)).toMatchObject([
    {
      metadata: { annotations: { project: "shop" } },
      spec: { location: "us-central1", resourceID: "shop-us-central1-a" },
    },
  ]);
  expect(await buildWith(env, SETTINGS, { fold: false, sandbox: true })).toBe(output);
});

test("an unset project, or a zone in another region, is an error at each use", async () => {
  const env = { GCP_PROJECT_ID: undefined, GCP_REGION: "europe-west1", GCP_ZONE: undefined };
  const { document } = await buildWith(env, SETTINGS).catch((error) => error);
  expect(document.diagnostics.map(({ ruleId, message }) => `${ruleId} ${message}`)).toEqual([
    expect.stringMatching(/^gcp-setting-missing notes.*GCP_PROJECT_ID/),
    expect.stringMatching(/^gcp-setting-missing a.resourceID.*GCP_PROJECT_ID/),
    expect.stringMatching(/^gcp-setting-missing a.resourceID.*GCP_ZONE/),
  ]);
});

test.each(["`${GCP.Region}-a`", 'GCP.Region === "x" ? "a" : "b"', "GCP.Regoin"])(
  "%s is refused",
  async (value) => {
    await expect(build(`export const a = new StorageBucket({ location: ${value} });`)).rejects.toThrow(/Reg/);
  },
);

test.each([
  ["new StorageBucket({ locaton: 'US' })", "property-unknown 2:38 a.locaton"],
  ["new StorageBucket({ requesterPays: GCP.Region })", "must be a boolean"],
  ["new StorageBucket({ metadata: { name: 'my_bucket' } })", "name-invalid"],
  ["new CloudFunction({ region: 'r', runtime: 'go' })", '"projectRef" is missing'],
  ["new PubSubSubscription({ topicRef: { name: 'a', external: 'b' } })", "a.topicRef: a reference takes"],
  ["new PubSubSubscription({ topicRef: new PubSubTopic({}) })", "is not exported"],
])("%s", async (value, expected) => {
  expect(await problems(`export const a = ${value};`)).toEqual([expect.stringContaining(expected)]);
});

test.each(["files", "{ name: files.name }"])(
  "the reference %s must be of the field's kind",
  async (value) => {
    const found = await problems(`export const files = new StorageBucket({}), news = new PubSubTopic({});
    export const right = new PubSubSubscription({ topicRef: news });
    export const wrong = new PubSubSubscription({ topicRef: ${value} });`);
    expect(found).toEqual([
      expect.stringMatching(
        /^reference-invalid 4:\d+ wrong.topicRef.*PubSubTopic, but "files" .* StorageBucket/,
      ),
    ]);
  },
);

test("kinds and fields of recent releases are known", async () => {
  const [key, table] = await manifests(`
    export const key = new APIKeysKey({ projectRef: { external: "p" } });
    export const table = new BigQueryTable({ datasetRef: { name: "d" }, requirePartitionFilter: true });`);
  expect([key.kind, table.spec.requirePartitionFilter]).toEqual(["APIKeysKey", true]);
});
