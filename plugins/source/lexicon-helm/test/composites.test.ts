import { beforeAll, expect, test } from "@jest/globals";
import { createProject } from "../../../../test/support/builds.ts";
import { testWith } from "../../../../test/support/project.ts";
import { expectToLint, helm, rendered } from "./helm.ts";

const POD = `podSecurityContext: { fsGroup: 2000 }, securityContext: { runAsUser: 7 }, nodeSelector: { disk: "ssd" },
  tolerations: [{ key: "a", operator: "Exists" }, { effect: "NoSchedule", tolerationSeconds: 5 }],
  affinity: { nodeAffinity: {} }, podAnnotations: { port: "80" }`;
const CRD = '\nkind: CustomResourceDefinition\ndescription: Write {{ .name }} or "it\'s"\n';

/** By chart name: the composite, its further props, and its members after `chart` and `values`. */
const CHARTS = {
  web: ["HelmWebApp", "", "deployment service serviceAccount ingress hpa"],
  tuned: [
    "HelmWebApp",
    `${POD}, ingress: false, autoscaling: false, serviceAccount: false, strategy: { type: "Recreate" },
     livenessProbe: { tcpSocket: { port: "http" } }, defaults: { deployment: { metadata: { labels: { team: "a", "app.kubernetes.io/version": "9" } } } }`,
    "deployment service",
  ],
  micro: ["HelmMicroservice", "", "deployment service serviceAccount configMap ingress hpa pdb"],
  worker: ["HelmWorker", "autoscaling: true", "deployment serviceAccount hpa pdb"],
  db: [
    "HelmStatefulService",
    'serviceAccount: true, updateStrategy: { type: "OnDelete" }',
    "statefulSet service serviceAccount",
  ],
  cron: ["HelmCronJob", 'schedule: "*/5 * * * *", concurrencyPolicy: "Forbid", backoffLimit: 0', "cronJob"],
  batch: ["HelmBatchJob", "rbac: true, ttlSecondsAfterFinished: 0", "job serviceAccount role roleBinding"],
  agent: [
    "HelmDaemonSet",
    'port: 2020, hostPaths: [{ name: "logs", hostPath: "/var/log", mountPath: "/logs" }]',
    "daemonSet serviceAccount",
  ],
  watched: [
    "HelmMonitoredService",
    "alertRules: true",
    "deployment service serviceMonitor serviceAccount prometheusRule",
  ],
  edge: ["HelmSecureIngress", 'ingressClassName: "nginx"', "ingress certificate"],
  team: ["HelmNamespaceEnv", "", "namespace resourceQuota limitRange networkPolicy"],
  keys: ["HelmExternalSecret", 'secretStoreName: "vault", data: { token: "app/token" }', "externalSecret"],
  crds: [
    "HelmCRDLifecycle",
    `crdContent: ${JSON.stringify(CRD)}`,
    "crdInstallJob crdConfigMap serviceAccount clusterRole clusterRoleBinding",
  ],
  lib: ["HelmLibrary", 'helpers: ["labels"]', ""],
};
const names = Object.keys(CHARTS);

const project = createProject(
  Object.fromEntries(
    Object.entries(CHARTS).map(([name, [composite, props]]) => [
      `src/${name}/main.ts`,
      `import { ${composite} } from "chant-host/helm";\nexport const x = ${composite}({ name: "${name}", ${props} });`,
    ]),
  ),
);
const built = {};
const render = (name, values) => rendered(project.root, `out/${name}`, values);
const podOf = (workload) => workload.spec.template.spec;
const withHelm = testWith("helm");

beforeAll(async () => {
  for (const name of names) {
    const input = { path: `src/${name}`, strict: true, output: `out/${name}/Chart.yaml` };
    built[name] = (await project.host.run("build", input)).data;
  }
});

test.each(names)("%s folds without a warning, and has its members", async (name) => {
  const { entities } = (await project.host.run("list", { path: `src/${name}` })).data;
  const members = ["chart", name === "lib" ? "helpers" : "values", ...(CHARTS[name][2].match(/\w+/g) ?? [])];
  expect(built[name].warnings).toEqual([]);
  expect(entities.map((entity) => entity.name).sort()).toEqual(
    members.map((member) => `x${member[0].toUpperCase()}${member.slice(1)}`).sort(),
  );
});

test("a composite gives the same files when it is run", async () => {
  const [folded, ran] = [
    await project.host.run("build", { path: "src/micro" }),
    await project.host.run("build", { path: "src/micro", fold: false }),
  ];
  expect(ran.data.files).toEqual(folded.data.files);
});

withHelm("helm lint accepts every chart", () => {
  expectToLint(project.root, ...names.map((name) => `out/${name}`));
  expect(built.lib.output).toContain("type: library");
});

withHelm("HelmWebApp has an Ingress and an autoscaler only once its values turn them on", () => {
  const plain = render("web");
  const selector = { "app.kubernetes.io/name": "web", "app.kubernetes.io/instance": "rel" };
  expect(Object.keys(plain).sort()).toEqual(["Deployment", "Service", "ServiceAccount"]);
  expect(plain.Deployment).toMatchObject({
    metadata: {
      name: "rel-web",
      labels: { ...selector, "helm.sh/chart": "web-0.1.0", "app.kubernetes.io/version": "1.0.0" },
    },
    spec: { replicas: 1, selector: { matchLabels: selector }, template: { metadata: { labels: selector } } },
  });
  expect(podOf(plain.Deployment)).toEqual({
    serviceAccountName: plain.ServiceAccount.metadata.name,
    containers: [
      {
        name: "web",
        image: "nginx:1.0.0",
        imagePullPolicy: "IfNotPresent",
        ports: [{ name: "http", containerPort: 80, protocol: "TCP" }],
        resources: {},
      },
    ],
  });
  expect(plain.Service.spec).toMatchObject({
    type: "ClusterIP",
    selector,
    ports: [{ port: 80, targetPort: "http" }],
  });

  const changed = render("web", {
    fullnameOverride: "shop",
    image: { tag: "1.27" },
    resources: { limits: { cpu: "1" } },
    serviceAccount: { create: false },
    autoscaling: { enabled: true },
    ingress: {
      enabled: true,
      annotations: { a: "true" },
      hosts: [{ host: "*.a.test", paths: [{ path: "/x" }] }],
    },
  });
  expect(changed.ServiceAccount).toBeUndefined();
  expect(changed.Deployment.spec).not.toHaveProperty("replicas");
  expect(podOf(changed.Deployment).containers[0]).toMatchObject({
    image: "nginx:1.27",
    resources: { limits: { cpu: "1" } },
  });
  expect(changed.Ingress.metadata.annotations).toEqual({ a: "true" });
  expect(changed.Ingress.spec).toEqual({
    rules: [
      {
        host: "*.a.test",
        http: {
          paths: [
            { path: "/x", pathType: "Prefix", backend: { service: { name: "shop", port: { number: 80 } } } },
          ],
        },
      },
    ],
  });
  expect(changed.HorizontalPodAutoscaler.spec).toMatchObject({
    scaleTargetRef: { name: "shop" },
    maxReplicas: 100,
    metrics: [{ resource: { name: "cpu", target: { averageUtilization: 80 } } }],
  });
  expect(helm(project.root, ["template", "out/web", "--set", "service.port=70000"]).stderr).toMatch(
    /service.port/,
  );
});

withHelm("pod props are wired in, and defaults add to the helper's labels", () => {
  const { Deployment } = render("tuned");
  expect(Deployment.metadata.labels).toMatchObject({
    team: "a",
    "app.kubernetes.io/version": "9",
    "app.kubernetes.io/name": "tuned",
  });
  expect(Deployment.spec).toMatchObject({
    strategy: { type: "Recreate" },
    template: { metadata: { annotations: { port: "80" } } },
  });
  expect(podOf(Deployment)).toMatchObject({
    securityContext: { fsGroup: 2000 },
    nodeSelector: { disk: "ssd" },
    tolerations: [{ key: "a" }, { tolerationSeconds: 5 }],
    affinity: { nodeAffinity: {} },
    containers: [{ securityContext: { runAsUser: 7 }, livenessProbe: { tcpSocket: { port: "http" } } }],
  });
});

withHelm("HelmMicroservice and HelmWorker give their settings to the container as text", () => {
  expect(Object.keys(render("micro")).sort()).toEqual([
    "ConfigMap",
    "Deployment",
    "PodDisruptionBudget",
    "Service",
    "ServiceAccount",
  ]);
  const micro = render("micro", {
    config: { LIMIT: 5, on: true },
    autoscaling: { enabled: true },
    podDisruptionBudget: { enabled: false },
  });
  expect(micro.ConfigMap.data).toEqual({ LIMIT: "5", on: "true" });
  expect(micro.PodDisruptionBudget).toBeUndefined();
  expect(micro.HorizontalPodAutoscaler.spec).toMatchObject({
    minReplicas: 2,
    maxReplicas: 10,
    metrics: { length: 2 },
  });
  expect(podOf(micro.Deployment)).toMatchObject({
    serviceAccountName: micro.ServiceAccount.metadata.name,
    containers: [
      {
        envFrom: [{ configMapRef: { name: "rel-micro" } }],
        readinessProbe: { httpGet: { path: "/readyz" } },
        resources: { limits: { cpu: "500m" } },
      },
    ],
  });

  const worker = render("worker", { serviceAccount: { create: false } });
  expect(worker.PodDisruptionBudget.spec.minAvailable).toBe(1);
  expect(podOf(worker.Deployment)).toMatchObject({
    serviceAccountName: "default",
    securityContext: { runAsNonRoot: true },
    containers: [
      {
        env: [
          { name: "QUEUE_CONCURRENCY", value: "5" },
          { name: "QUEUE_POLL_INTERVAL", value: "5s" },
        ],
      },
    ],
  });
});

withHelm("HelmStatefulService names a storage class only if it has one", () => {
  const { StatefulSet, Service } = render("db");
  expect(Service.spec).toMatchObject({ clusterIP: "None", ports: [{ name: "tcp", port: 5432 }] });
  expect(StatefulSet.spec).toMatchObject({
    serviceName: Service.metadata.name,
    updateStrategy: { type: "OnDelete" },
  });
  expect(podOf(StatefulSet).containers).toMatchObject([
    { image: "postgres:16", volumeMounts: [{ name: "data", mountPath: "/data" }] },
  ]);
  expect(StatefulSet.spec.volumeClaimTemplates[0].spec).toEqual({
    accessModes: ["ReadWriteOnce"],
    resources: { requests: { storage: "10Gi" } },
  });
  const fast = render("db", { persistence: { storageClass: "fast" } });
  expect(fast.StatefulSet.spec.volumeClaimTemplates[0].spec.storageClassName).toBe("fast");
});

withHelm("the jobs and the agent run what their values say", () => {
  const { CronJob } = render("cron", { command: ["echo", "1"] });
  expect(CronJob.spec).toMatchObject({
    schedule: "*/5 * * * *",
    concurrencyPolicy: "Forbid",
    jobTemplate: { spec: { backoffLimit: 0 } },
  });
  expect(podOf(CronJob.spec.jobTemplate)).toMatchObject({
    restartPolicy: "OnFailure",
    containers: [{ image: "busybox:latest", command: ["echo", "1"] }],
  });

  const rules = [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }];
  const batch = render("batch", { rbac: { rules } });
  expect(batch.Job.spec).toMatchObject({
    backoffLimit: 6,
    completions: 1,
    parallelism: 1,
    ttlSecondsAfterFinished: 0,
  });
  expect(batch.Role.rules).toEqual(rules);
  expect(batch.RoleBinding).toMatchObject({
    roleRef: { name: "rel-batch" },
    subjects: [{ name: podOf(batch.Job).serviceAccountName, namespace: "apps" }],
  });

  const { DaemonSet } = render("agent");
  expect(DaemonSet.spec.updateStrategy.rollingUpdate).toEqual({ maxUnavailable: 1 });
  expect(podOf(DaemonSet)).toMatchObject({
    volumes: [{ name: "logs", hostPath: { path: "/var/log" } }],
    containers: [
      {
        ports: [{ containerPort: 2020 }],
        volumeMounts: [{ readOnly: true }],
        securityContext: { readOnlyRootFilesystem: true },
        resources: { limits: { cpu: "200m" } },
      },
    ],
  });
});

withHelm("HelmMonitoredService is scraped on a port that its Service has", () => {
  const rules = [{ alert: "Down", expr: "up == 0", annotations: { summary: "{{ $labels.pod }}" } }];
  const apart = render("watched", { alerting: { rules } });
  expect(apart.Service.spec.ports).toMatchObject([{ port: 8080 }, { name: "metrics", port: 9090 }]);
  expect(apart.Service.metadata.labels).toMatchObject(apart.ServiceMonitor.spec.selector.matchLabels);
  expect(apart.ServiceMonitor.spec.endpoints).toEqual([
    { port: "metrics", path: "/metrics", interval: "30s" },
  ]);
  expect(apart.PrometheusRule.spec.groups).toEqual([{ name: "rel-watched", rules }]);
  const shared = render("watched", { monitoring: { metricsPort: 8080 } });
  expect([shared.Service.spec.ports.length, shared.ServiceMonitor.spec.endpoints[0].port]).toEqual([
    1,
    "http",
  ]);
});

withHelm("the charts without a workload hold their objects", () => {
  const edge = render("edge");
  expect(edge.Ingress.spec).toMatchObject({ ingressClassName: "nginx", tls: [{ secretName: "edge-tls" }] });
  expect(edge.Certificate.spec).toEqual({
    secretName: "edge-tls",
    dnsNames: ["edge.example.com"],
    issuerRef: { name: "letsencrypt-prod", kind: "ClusterIssuer" },
  });

  const team = render("team", { limitRange: { enabled: false } });
  expect(team.LimitRange).toBeUndefined();
  expect(team.ResourceQuota).toMatchObject({
    metadata: { namespace: team.Namespace.metadata.name },
    spec: { hard: { cpu: "10", pods: "50" } },
  });
  expect(team.NetworkPolicy.spec).toEqual({ podSelector: {}, policyTypes: ["Ingress", "Egress"] });
  expect(render("team").LimitRange.spec.limits).toMatchObject([{ default: { memory: "256Mi" } }]);

  expect(render("keys").ExternalSecret.spec).toEqual({
    refreshInterval: "1h",
    secretStoreRef: { name: "vault", kind: "ClusterSecretStore" },
    target: { name: "rel-keys", creationPolicy: "Owner" },
    data: [{ secretKey: "token", remoteRef: { key: "app/token" } }],
  });
});

withHelm("HelmCRDLifecycle keeps the definitions as they are, and starts its Job last", () => {
  const { Job, ...needed } = render("crds");
  const weight = ({ metadata }) => metadata.annotations["helm.sh/hook-weight"];
  expect(needed.ConfigMap.data["crds.yaml"]).toBe(CRD);
  expect([weight(Job), ...Object.values(needed).map(weight)]).toEqual(["-4", "-5", "-5", "-5", "-5"]);
  expect(podOf(Job)).toMatchObject({
    serviceAccountName: "crds-crd-installer",
    volumes: [{ configMap: { name: needed.ConfigMap.metadata.name } }],
  });
  expect(needed.ClusterRoleBinding.roleRef.name).toBe(needed.ClusterRole.metadata.name);
});

testWith("helm")("a value that only defaults give reaches the pods", async () => {
  const defaults = 'defaults: { values: { nodeSelector: { disk: "ssd" } } }';
  for (const name of ["HelmWebApp", "HelmWorker", "HelmBatchJob"]) {
    const { host, root } = createProject({
      "main.ts": `import { ${name} } from "chant-host/helm";\nexport const it = ${name}({ name: "a", ${defaults} });`,
    });
    await host.run("build", { strict: true, output: "chart/Chart.yaml" });
    const { Deployment, Job } = rendered(root, "chart");
    expect((Deployment ?? Job).spec.template.spec.nodeSelector).toEqual({ disk: "ssd" });
  }
});
