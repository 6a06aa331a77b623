import { expect, test } from "@jest/globals";
import { createProject } from "../../../../test/support/builds.ts";
import { builtBothWays } from "../../../../test/support/composites.ts";
import { testWith } from "../../../../test/support/project.ts";
import { expectToLint, helm, rendered } from "./helm.ts";

const header = `import * as k8s from "chant-host/k8s";
import { createResource } from "@intentius/chant/runtime";
import { values, include, printf, toYaml, quote, required, helmDefault, tpl, lookup, filesGet, If, ElseIf, Range, With,
  Release, ChartRef, Capabilities, Template } from "chant-host/helm";`;

const SOURCE = `
export const chart = new lexicon.Chart({ name: "app" });
export const defaults = new lexicon.Values({
  count: 3, tier: "dev", on: true, text: 'a: "b"\\nc', "odd-key": { x: 1 }, greeting: "hi {{ .Release.Name }}",
  labels: { a: "1" }, resources: { limits: { cpu: "1" } }, args: ["x", "y"], env: [{ key: "A", is: 1 }], proxy: { host: "p" },
});
export const everywhere = k8s.defaultLabels({ owner: "me" });
export const settings = new k8s.ConfigMap({
  metadata: { name: printf("%s-%s", include("app.fullname"), "settings"), labels: include("app.labels") },
  data: {
    number: values.count, text: values.text, piped: values.tier.pipe("upper"), odd: values["odd-key"].x, item: values.env[0].key,
    quoted: quote(values.count), required: required("it's needed", values.tier), fallback: helmDefault("a b", values.absent),
    code: printf("%s/%s", ".Release.Name", \`\${values.tier}!\`), tpl: tpl(values.greeting), ownTpl: tpl("{{ .Chart.Name }}"),
    lookup: lookup("v1", "Secret", Release.Namespace, "x").pipe("len"), file: filesGet("values.yaml").pipe('contains "tier"'),
    builtIns: \`\${Release.Service} \${ChartRef.Version} \${Capabilities.KubeVersion.Major} \${Template.BasePath} \${Capabilities.APIVersions.Has("v1")}\`,
    yaml: toYaml(values.resources, 4), lines: \`one: \${values.text}\\ntwo\\n\`, raw: "{{ .Values.count | quote }}",
    inText: \`it's \${If(values.on, "on", "off")}:\${Range(values.args, \`{{ . }}\${values.count}\`)}\`,
    chosen: If('eq .Values.tier "prod"', "p", ElseIf(values.tier.pipe('eq "test"'), "t", "d")),
  },
});
export const edgeHTTPProxy = new k8s.Service({ ports: [{ port: 80 }] });
export const pod = new k8s.Pod({
  metadata: { labels: If(values.on, values.labels), annotations: { "<<": values.labels, to: edgeHTTPProxy.name } },
  spec: {
    containers: [
      new k8s.Container({
        command: If(values.on, ["run"]), name: "app", resources: toYaml(values.resources, 2),
        args: ["first", Range(values.args, "{{ . }}"), If(values.on, ["a", "b"])],
        env: Range(values.env, { name: "{{ .key }}", value: \`{{ .is }}-\${values.tier}-\${include("app.name")}\` }),
        envFrom: [{ configMapRef: { name: settings.name } }],
      }),
      With(values.proxy, { name: "proxy", image: "{{ .host }}", resources: values.resources }),
    ],
  },
});
const Widget = createResource("K8s::Acme::Widget", "k8s");
export const widget = If(values.on, new Widget({
  apiVersion: "acme.test/v1", spec: { count: values.count, text: values.text, args: values.args, labels: include("app.selectorLabels") },
}));
export const reader = new k8s.Role({ rules: [{ verbs: ["get"] }] });
export const before = new lexicon.HelmHook({
  hook: "pre-install,pre-upgrade", weight: -1, deletePolicy: "hook-succeeded",
  resource: new k8s.Secret({ metadata: { annotations: values.labels }, data: { key: values.tier.pipe("b64enc") } }),
});
export const ping = new lexicon.HelmTest({ containers: [{ name: "ping", image: "busybox" }] });
export const probe = new lexicon.HelmTest({ resource: new k8s.Job({ template: { spec: { containers: [{ name: "a" }] } } }) });
export const notes = new lexicon.HelmNotes({ content: \`Tier \${values.tier}\` });
`;

const project = createProject({
  "main.ts": `import * as lexicon from "chant-host/helm";\n${header}\n${SOURCE}`,
});
const write = () => project.host.run("build", { output: "chart/Chart.yaml" });

test("each object is a template, folded or run", async () => {
  const { lexicons, files } = await builtBothWays("helm", SOURCE, { header });
  expect(lexicons).toEqual(["helm"]);
  expect(
    Object.keys(files)
      .filter((path) => path.startsWith("templates/"))
      .sort(),
  ).toEqual(
    "NOTES.txt _helpers.tpl before.yaml edge-http-proxy.yaml pod.yaml reader.yaml settings.yaml tests/ping.yaml tests/probe.yaml widget.yaml"
      .split(" ")
      .map((name) => `templates/${name}`),
  );
  expect(files["templates/NOTES.txt"]).toBe("{{/* Built by chant; do not edit. */}}Tier {{ .Values.tier }}");
  expect(files["templates/pod.yaml"]).toContain(
    "      resources:\n        {{- toYaml .Values.resources | nindent 8 }}\n",
  );
});

testWith("helm")("every expression renders to data of its field's type", async () => {
  await write();
  expectToLint(project.root, "chart");
  const objects = rendered(project.root, "chart");
  expect(objects.ConfigMap.metadata).toMatchObject({
    name: "rel-app-settings",
    labels: { owner: "me", "app.kubernetes.io/name": "app" },
  });
  expect(objects.ConfigMap.data).toEqual({
    number: "3",
    text: 'a: "b"\nc',
    piped: "DEV",
    odd: "1",
    item: "A",
    quoted: "3",
    required: "dev",
    fallback: "a b",
    code: "rel/dev!",
    tpl: "hi rel",
    ownTpl: "app",
    lookup: "0",
    file: "false",
    builtIns: "Helm 0.1.0 1 app/templates true",
    yaml: 'limits:\n  cpu: "1"',
    lines: 'one: a: "b"\nc\ntwo\n',
    raw: "3",
    inText: "it's on:x3y3",
    chosen: "d",
  });
  const resources = { limits: { cpu: "1" } };
  expect(objects["Pod/pod"].metadata).toEqual({
    name: "pod",
    labels: { owner: "me", a: "1" },
    annotations: { a: "1", to: "edge-http-proxy" },
  });
  expect(objects["Pod/pod"].spec.containers).toEqual([
    {
      command: ["run"],
      name: "app",
      resources,
      args: ["first", "x", "y", "a", "b"],
      env: [{ name: "A", value: "1-dev-app" }],
      envFrom: [{ configMapRef: { name: "rel-app-settings" } }],
    },
    { name: "proxy", image: "p", resources },
  ]);
  expect(objects.Widget.spec).toEqual({
    count: 3,
    text: 'a: "b"\nc',
    args: ["x", "y"],
    labels: { "app.kubernetes.io/name": "app", "app.kubernetes.io/instance": "rel" },
  });
  expect(objects["Service/edge-http-proxy"].spec).toEqual({ ports: [{ port: 80 }] });
  expect(objects.Role.rules).toEqual([{ verbs: ["get"] }]);
  expect(objects["Secret/before"]).toMatchObject({
    metadata: {
      annotations: {
        a: "1",
        "helm.sh/hook": "pre-install,pre-upgrade",
        "helm.sh/hook-weight": "-1",
        "helm.sh/hook-delete-policy": "hook-succeeded",
      },
    },
    data: { key: "ZGV2" },
  });
  expect(objects["Pod/ping"]).toMatchObject({
    metadata: { annotations: { "helm.sh/hook": "test" } },
    spec: { restartPolicy: "Never" },
  });
  expect(objects["Job/probe"].metadata.annotations).toEqual({ "helm.sh/hook": "test" });
});

testWith("helm")("conditions follow changed values", async () => {
  await write();
  const objects = rendered(project.root, "chart", { on: false, tier: "test", args: [] });
  expect(objects.Widget).toBeUndefined();
  expect(objects.ConfigMap.data).toMatchObject({ chosen: "t", inText: "it's off:" });
  expect(objects["Pod/pod"].metadata.labels).toEqual({ owner: "me" });
  expect(objects["Pod/pod"].spec.containers[0]).not.toHaveProperty("command");
  expect(objects["Pod/pod"].spec.containers[0].args).toEqual(["first"]);
  expect(helm(project.root, ["template", "chart", "--set", "tier="]).stderr).toContain("it's needed");
});

testWith("helm")("values merge into an object with listed fields, under those that it states", async () => {
  const { root, host } = createProject({
    "main.ts": `import { Chart, Values, values } from "chant-host/helm";
      import { Container, Deployment } from "chant-host/k8s";
      export const chart = new Chart({ name: "app" });
      export const given = new Values({ spec: { replicas: 2 }, pod: { hostname: "a" }, app: { name: "x", image: "theirs" } });
      export const web = new Deployment({
        "<<": values.spec,
        selector: { matchLabels: { a: "b" } },
        template: { spec: { "<<": values.pod, containers: [new Container({ "<<": values.app, image: "ours" })] } },
      });`,
  });
  await host.run("build", { output: "chart/Chart.yaml" });
  expect(rendered(root, "chart").Deployment.spec).toMatchObject({
    replicas: 2,
    template: { spec: { hostname: "a", containers: [{ name: "x", image: "ours" }] } },
  });
});

testWith("helm")(
  "printf suits its arguments to their verbs, and the chart's overrides pass its schema",
  async () => {
    const project = createProject({
      "main.ts": `${header}
      import { Chart, Values, ValuesOverride } from "chant-host/helm";
      export const chart = new Chart({ name: "app" });
      export const usual = new Values({ host: "db", port: 5432, rate: 1.0, limit: 5, size: 1 });
      export const prod = new ValuesOverride({ filename: "prod", values: { rate: 0.1, limit: "none" } });
      export const settings = new k8s.ConfigMap({ data: {
        a: printf("%s%s:%d", values.host, ".svc", values.port), b: printf("100%% %.1f %s%s%v", 2, values.port, ".", ".Release.Name"),
      } });`,
    });
    await project.host.run("build", { output: "chart/Chart.yaml" });
    expect(rendered(project.root, "chart", { size: 0.5 }).ConfigMap.data).toEqual({
      a: "db.svc:5432",
      b: "100% 2.0 5432.rel",
    });
    expect(helm(project.root, ["template", "chart", "--values", "chart/prod.yaml"]).stderr).toBe("");
  },
);
