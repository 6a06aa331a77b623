import { beforeAll, expect, test } from "@jest/globals";
import { load, loadAll } from "js-yaml";
import { createProject } from "../../../../test/support/builds.ts";
import { builtBothWays } from "../../../../test/support/composites.ts";

const RULES = 'rbacRules: [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }]';
const HOSTS =
  'hosts: [{ hostname: "a.example.org", paths: [{ path: "/", serviceName: "web", servicePort: 80 }] }]';
const ACCESS = "serviceAccount clusterRole clusterRoleBinding";
const AGENT = `daemonSet ${ACCESS} configMap`;
const ROLE = "serviceAccount role roleBinding";
const DNS = 'domainFilters: ["example.org"], txtOwnerId: "a"';

/** Each instance, how it is made, and its members. `@` stands for its name, with an image for `@@`. */
const INSTANCES = {
  web: [
    'WebApp({ @@, port: 8080, ingressHost: "a.example.org", ingressTlsSecret: "tls", minAvailable: 1, labels: { team: "a" } })',
    "deployment service ingress pdb",
  ],
  auto: [
    'AutoscaledService({ @@, maxReplicas: 5, cpuRequest: "1", memoryRequest: "1Gi", topologySpread: true, tmpDirs: ["/tmp"], targetMemoryPercent: 80 })',
    "deployment service hpa pdb",
  ],
  pool: [
    'WorkerPool({ @@, config: { A: "b" }, autoscaling: { minReplicas: 2, maxReplicas: 3 }, minAvailable: 1 })',
    `deployment ${ROLE} configMap pdb hpa`,
  ],
  bare: ["WorkerPool({ @@, rbacRules: [] })", "deployment"],
  cron: ['CronWorkload({ @@, schedule: "0 * * * *" })', `cronJob ${ROLE}`],
  meek: ['CronWorkload({ @@, schedule: "0 * * * *", rbacRules: [] })', "cronJob serviceAccount"],
  node: [
    `NodeAgent({ @@, ${RULES}, port: 9100, config: { a: "b" }, hostPaths: [{ name: "log", hostPath: "/var/log", mountPath: "/log" }] })`,
    AGENT,
  ],
  conf: [
    'ConfiguredApp({ @@, configData: { a: "b" }, configMountPath: "/c", secretName: "s", secretMountPath: "/s", envFrom: { secretRef: "s" } })',
    "deployment service configMap",
  ],
  side: [
    'SidecarApp({ @@, sidecars: [{ name: "b", image: "b:1" }], sharedVolumes: [{ name: "v" }] })',
    "deployment service",
  ],
  shut: [
    "NetworkIsolatedApp({ @@, allowIngressFrom: [], allowEgressTo: [{ ports: [{ port: 53 }] }] })",
    "deployment service networkPolicy",
  ],
  team: [
    'NamespaceEnv({ @, cpuQuota: "4", maxPods: 9, defaultCpuLimit: "1" })',
    "namespace resourceQuota limitRange networkPolicy",
  ],
  safe: [`SecureIngress({ @, ${HOSTS}, clusterIssuer: "acme" })`, "ingress certificate"],
  alb: [`AlbIngress({ @, ${HOSTS}, certificateArn: "arn" })`, "ingress"],
  gce: [`GceIngress({ @, ${HOSTS}, staticIpName: "ip" })`, "ingress"],
  agic: [`AgicIngress({ @, ${HOSTS}, cookieAffinity: true })`, "ingress"],
  irsa: [`IrsaServiceAccount({ @, iamRoleArn: "arn", ${RULES} })`, ROLE],
  gsa: ['WorkloadIdentityServiceAccount({ @, gcpServiceAccountEmail: "a" })', "serviceAccount"],
  msi: ['AksWorkloadIdentityServiceAccount({ @, clientId: "a" })', "serviceAccount"],
  ebs: ["EbsStorageClass({ @, iops: 3000 })", "storageClass"],
  disk: ["GcePdStorageClass({ @ })", "storageClass"],
  managed: ["AzureDiskStorageClass({ @ })", "storageClass"],
  efs: ['EfsStorageClass({ @, fileSystemId: "fs-1" })', "storageClass"],
  route: [`ExternalDnsAgent({ @, ${DNS}, iamRoleArn: "arn" })`, `deployment ${ACCESS}`],
  gdns: [
    `GkeExternalDnsAgent({ @, ${DNS}, gcpServiceAccountEmail: "a", gcpProjectId: "p" })`,
    `deployment ${ACCESS}`,
  ],
  adns: [
    `AksExternalDnsAgent({ @, ${DNS}, clientId: "a", resourceGroup: "g", subscriptionId: "s", tenantId: "t" })`,
    `deployment ${ACCESS}`,
  ],
  logs: ['FluentBitAgent({ @, clusterName: "c", logGroup: "g", region: "r" })', AGENT],
  glogs: ['GkeFluentBitAgent({ @, clusterName: "c", projectId: "p" })', AGENT],
  adot: ['AdotCollector({ @, clusterName: "c", region: "r", exporters: ["xray"] })', AGENT],
  gotel: ['GkeOtelCollector({ @, clusterName: "c", projectId: "p" })', AGENT],
  monitor: ['AzureMonitorCollector({ @, clusterName: "c", workspaceId: "w", clientId: "a" })', AGENT],
  metrics: [
    "MetricsServer({ @ })",
    `deployment service ${ACCESS} aggregatedClusterRole authDelegatorBinding apiService`,
  ],
  kcc: ['ConfigConnectorContext({ googleServiceAccountEmail: "a" })', "context"],
  argo: ['ArgoAppFor("argo", { repo: "https://example.org/a.git", path: "a" })', "application"],
  fleet: [
    'ArgoAppSetForRegions(["eu", "us"], (region) => ({ path: `deploy/${region}` }), { @, repo: "https://example.org/a.git" })',
    "applicationSet",
  ],
  other: [
    'registerArgoCluster({ @, server: "https://example.org", config: { tlsClientConfig: {} } })',
    "secret",
  ],
  flux: ['FluxGitSource("flux", { url: "https://example.org/a.git", tag: "v1" })', "gitRepository"],
  kit: ['FluxAppFor("kit", { source: flux, path: "./a" })', "kustomization"],
};
const declarations = Object.entries(INSTANCES).map(([name, [call]]) => {
  return `export const ${name} = lexicon.${call.replace("@@", '@, image: "a:1"').replace("@", `name: "${name}"`)};`;
});
const SOURCE = `${declarations.join("\n")}
export const facts = new lexicon.ConfigMap({ data: { steps: [lexicon.kubectlApply({}).kind, lexicon.fluxReconcile({}).kind].join() } });`;
let manifests;
beforeAll(async () => {
  manifests = loadAll((await builtBothWays("k8s", SOURCE)).output);
});

test("each composite has the members that existing sources read", async () => {
  const { host } = createProject({ "a.ts": `import * as lexicon from "chant-host/k8s";\n${SOURCE}` });
  const wanted = Object.entries(INSTANCES).flatMap(([name, [, members]]) =>
    members.split(" ").map((member) => name + member[0].toUpperCase() + member.slice(1)),
  );
  expect((await host.run("list", {})).data.entities.map(({ name }) => name).sort()).toEqual(
    [...wanted, "facts"].sort(),
  );
});

const pod = (spec) => ({ spec: { template: { spec } } });
const annotated = (annotations) => ({ metadata: { annotations } });
const containing = expect.stringContaining;

test.each([
  [
    "Deployment web",
    { metadata: { labels: { team: "a", "app.kubernetes.io/component": "server" } }, spec: { replicas: 2 } },
  ],
  [
    "Service web",
    { spec: { selector: { "app.kubernetes.io/name": "web" }, ports: [{ port: 80, targetPort: 8080 }] } },
  ],
  [
    "Ingress web",
    {
      spec: {
        tls: [{ secretName: "tls" }],
        rules: [{ http: { paths: [{ pathType: "Prefix", backend: { service: { name: "web" } } }] } }],
      },
    },
  ],
  [
    "Deployment auto",
    pod({
      volumes: [{ name: "tmp-0" }],
      topologySpreadConstraints: [{ maxSkew: 1 }],
      containers: [{ readinessProbe: { httpGet: { path: "/readyz" } } }],
    }),
  ],
  [
    "HorizontalPodAutoscaler auto",
    {
      spec: {
        minReplicas: 2,
        metrics: [{ resource: { target: { averageUtilization: 70 } } }, { resource: { name: "memory" } }],
      },
    },
  ],
  [
    "Deployment pool",
    pod({
      serviceAccountName: "pool-sa",
      containers: [{ envFrom: [{ configMapRef: { name: "pool-config" } }] }],
    }),
  ],
  ["RoleBinding cron-binding", { roleRef: { name: "cron-role" }, subjects: [{ name: "cron-sa" }] }],
  [
    "DaemonSet node",
    pod({
      tolerations: [{ operator: "Exists" }],
      containers: [{ volumeMounts: [{ readOnly: true }, { mountPath: "/etc/node" }] }],
    }),
  ],
  ["Deployment conf", pod({ volumes: [{ name: "config" }, { name: "secret" }] })],
  ["Deployment side", pod({ containers: [{ name: "side" }, { name: "b" }], volumes: [{ emptyDir: {} }] })],
  ["NetworkPolicy shut-policy", { spec: expect.not.objectContaining({ ingress: expect.anything() }) }],
  [
    "ResourceQuota team-quota",
    { metadata: { namespace: "team" }, spec: { hard: { "limits.cpu": "4", pods: "9" } } },
  ],
  ["Certificate safe-tls", { spec: { secretName: "safe-tls", dnsNames: ["a.example.org"] } }],
  ["Ingress alb", annotated({ "alb.ingress.kubernetes.io/ssl-redirect": "443" })],
  ["Ingress gce", annotated({ "kubernetes.io/ingress.global-static-ip-name": "ip" })],
  ["Ingress agic", annotated({ "appgw.ingress.kubernetes.io/cookie-based-affinity": "true" })],
  ["ServiceAccount irsa", annotated({ "eks.amazonaws.com/role-arn": "arn" })],
  ["ServiceAccount gsa", annotated({ "iam.gke.io/gcp-service-account": "a" })],
  ["ServiceAccount msi", { metadata: { labels: { "azure.workload.identity/use": "true" } } }],
  ["StorageClass ebs", { provisioner: "ebs.csi.aws.com", parameters: { encrypted: "true", iops: "3000" } }],
  ["StorageClass disk", { parameters: { type: "pd-balanced" }, volumeBindingMode: "WaitForFirstConsumer" }],
  ["StorageClass managed", { parameters: { skuName: "Premium_LRS" } }],
  ["StorageClass efs", { parameters: { fileSystemId: "fs-1", provisioningMode: "efs-ap" } }],
  [
    "Deployment route",
    pod({
      containers: [{ args: expect.arrayContaining(["--provider=aws", "--domain-filter=example.org"]) }],
    }),
  ],
  ["Deployment gdns", pod({ containers: [{ args: expect.arrayContaining(["--google-project=p"]) }] })],
  ["Deployment adns", { spec: { template: annotated({ "azure-config": containing('"tenantId":"t"') }) } }],
  [
    "ConfigMap logs-config",
    {
      metadata: { namespace: "amazon-cloudwatch" },
      data: { "fluent-bit.conf": containing("log_group_name g") },
    },
  ],
  ["ConfigMap glogs-config", { data: { "fluent-bit.conf": containing("export_to_project_id p") } }],
  ["ConfigMap gotel-config", { data: { "config.yaml": containing("project: p") } }],
  ["ConfigMap monitor-config", { data: { "config.yaml": containing("InstrumentationKey=w") } }],
  ["APIService v1beta1.metrics.k8s.io", { spec: { service: { name: "metrics", namespace: "kube-system" } } }],
  [
    "ConfigConnectorContext configconnectorcontext.core.cnrm.cloud.google.com",
    { spec: { googleServiceAccount: "a" } },
  ],
  [
    "Application argo",
    {
      metadata: { namespace: "argocd" },
      spec: { destination: { namespace: "argo" }, source: { targetRevision: "HEAD" } },
    },
  ],
  [
    "ApplicationSet fleet",
    { spec: { generators: [{ list: { elements: [{ region: "eu" }, { path: "deploy/us" }] } }] } },
  ],
  ["Secret other", { stringData: { config: '{"tlsClientConfig":{}}' } }],
  ["GitRepository flux", { spec: { ref: { tag: "v1" }, interval: "5m" } }],
  ["Kustomization kit", { spec: { sourceRef: { kind: "GitRepository", name: "flux" }, prune: true } }],
  ["ConfigMap facts", { data: { steps: "kubectl-apply,flux-reconcile" } }],
])("%s holds what it should", async (title, expected) => {
  expect(manifests.find(({ kind, metadata }) => `${kind} ${metadata.name}` === title)).toMatchObject(
    expected,
  );
});

test("a collector has a pipeline only for the exporters that are chosen", async () => {
  const { data } = manifests.find(({ metadata }) => metadata.name === "adot-config");
  expect(load(data["config.yaml"]).service.pipelines).toEqual({
    traces: expect.objectContaining({ exporters: ["awsxray"] }),
  });
});

test("defaults change a container and its variables by name, and add those with new names", async () => {
  const { output } = await builtBothWays(
    "k8s",
    `const containers = [
      new lexicon.Container({ name: "web", env: [{ name: "A", valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }] }),
      { name: "side", image: "side:1" },
    ];
    export const web = lexicon.WebApp({
      name: "web", image: "web:1", env: [{ name: "A", value: "1" }, { name: "B", value: "2" }],
      defaults: { deployment: { spec: { template: { spec: { containers } } } } },
    });`,
  );
  const { containers } = loadAll(output)[0].spec.template.spec;
  expect(containers.map(({ image }) => image)).toEqual(["web:1", "side:1"]);
  expect(containers[0].env).toEqual([
    { name: "A", valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } },
    { name: "B", value: "2" },
  ]);
});

const objectsOf = async (source) => {
  const objects = loadAll((await builtBothWays("k8s", `export const it = lexicon.${source};`)).output);
  return Object.fromEntries(objects.map((object) => [object.kind, object]));
};

test("a peer may be a range of addresses", async () => {
  const peers = [{ ipBlock: { cidr: "10.0.0.0/8", except: ["10.1.0.0/16"] } }];
  const { NetworkPolicy } = await objectsOf(
    `NetworkIsolatedApp({ name: "a", image: "a:1", allowIngressFrom: ${JSON.stringify(peers)}, allowEgressTo: ${JSON.stringify(peers)} })`,
  );
  expect(NetworkPolicy.spec).toMatchObject({ ingress: [{ from: peers }], egress: [{ to: peers }] });
});

test("defaults change a port by name or number, and replace their rivals", async () => {
  const { Service, Deployment, PodDisruptionBudget } =
    await objectsOf(`WebApp({ name: "w", image: "a:1", minAvailable: 1, defaults: {
    service: { spec: { type: "NodePort", ports: [{ port: 80, nodePort: 30080 }, { name: "quic", port: 80, protocol: "UDP" }] } },
    deployment: { spec: { template: { spec: { containers: [{ name: "w", livenessProbe: { tcpSocket: { port: 80 } } }] } } } },
    pdb: { spec: { maxUnavailable: 1 } },
  } })`);
  expect(Service.spec.ports).toMatchObject([{ name: "http", nodePort: 30080 }, { name: "quic" }]);
  const [{ livenessProbe }] = Deployment.spec.template.spec.containers;
  expect(livenessProbe).toEqual({ tcpSocket: { port: 80 }, initialDelaySeconds: 10, periodSeconds: 10 });
  expect(Object.keys(PodDisruptionBudget.spec)).toEqual(["selector", "maxUnavailable"]);
});

test("members follow one that defaults rename", async () => {
  const objects =
    await objectsOf(`WorkerPool({ name: "w", image: "a:1", autoscaling: { maxReplicas: 2 }, defaults: {
    serviceAccount: { metadata: { name: "me" } }, deployment: { metadata: { name: "pods" } },
  } })`);
  expect(objects).toMatchObject({
    Deployment: { spec: { template: { spec: { serviceAccountName: "me" } } } },
    RoleBinding: { subjects: [{ name: "me" }] },
    HorizontalPodAutoscaler: { metadata: { name: "w" }, spec: { scaleTargetRef: { name: "pods" } } },
  });
});

const APP = 'name: "a", image: "a:1"';
test.each([
  [
    `NetworkIsolatedApp({ ${APP}, allowEgressTo: [{ ports: [] },\n{ podSelectr: {} }] })`,
    "property-unknown",
    3,
    'no prop "podSelectr" in allowEgressTo[1]',
  ],
  [
    `NetworkIsolatedApp({ ${APP}, allowEgressTo: [\n"10.0.0.0/8"] })`,
    "property-type",
    3,
    "an object as allowEgressTo[0]",
  ],
  [`NetworkIsolatedApp({ ${APP}, allowEgressTo: [{}] })`, "source-failed", 2, "would allow everything"],
  [
    `WorkerPool({ ${APP},\nautoscaling: {} })`,
    "property-missing",
    3,
    'needs the prop "maxReplicas" in autoscaling',
  ],
  [
    'AdotCollector({ clusterName: "a", region: "b",\nexporters: ["xrays"] })',
    "property-type",
    3,
    '"cloudwatch" or "xray"',
  ],
  [
    'FluxGitSource("a", { url: "https://a.test", tags: "v1" })',
    "property-unknown",
    2,
    'FluxGitSource has no prop "tags"',
  ],
  [
    `WebApp({ ${APP}, defaults: {\nservice: "NodePort" } })`,
    "property-type",
    3,
    "an object as defaults.service",
  ],
  [
    `WebApp({ ${APP}, defaults: { service: { spec: { ports: [\n{ name: "b", port: 80 }] } } } })`,
    "value-invalid",
    3,
    "has the port of another item",
  ],
  [
    `WebApp({ ${APP}, defaults: { service: { spec: { ports: [\n{ port: 81 }] } } } })`,
    "value-invalid",
    3,
    "needs a name",
  ],
  [
    `WebApp({ ${APP}, minAvailable: 1, defaults: { pdb: { spec: { minAvailable: 1,\nmaxUnavailable: 1 } } } })`,
    "value-invalid",
    3,
    "can't stand beside minAvailable",
  ],
])("%s is refused", async (call, code, line, message) => {
  const { host } = createProject({
    "a.ts": `import * as k8s from "chant-host/k8s";\nexport const it = k8s.${call};`,
  });
  await expect(host.run("build", {})).rejects.toMatchObject({
    code,
    message: expect.stringContaining(message),
    location: { file: "a.ts", line },
  });
});
