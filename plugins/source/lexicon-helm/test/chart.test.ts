import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { load } from "js-yaml";
import { createProject, sourcesOf } from "../../../../test/support/builds.ts";

const { build, problems } = sourcesOf(
  "helm",
  `Chart, Values, ValuesOverride, HelmDependency, HelmMaintainer, HelmCRD, HelmHook, HelmNotes, HelmWebApp, HelmWorker,
   If, Range, Release, include, runtimeSlot, values`,
);
const K8S = 'import { ConfigMap, Pod } from "chant-host/k8s"; ';

test("Chart.yaml has its defaults, its order, and each maintainer and dependency once", async () => {
  const { output, files } = await build(`
    export const ann = new HelmMaintainer({ email: "a@b.test", name: "Ann" });
    export const chart = new Chart({ appVersion: "2", maintainers: [ann], description: "d" });
    export const db = new HelmDependency({ alias: "db", importValues: ["x"], name: "pg", version: "1.x" });
    export const widgetCRD = new HelmCRD({ content: "kind: {{ x }}" });`);
  expect(output).toBe(
    "apiVersion: v2\nname: my-chart\nversion: '0.1.0'\ndescription: d\ntype: application\n" +
      "maintainers:\n  - name: Ann\n    email: a@b.test\nappVersion: '2'\n" +
      "dependencies:\n  - name: pg\n    version: '1.x'\n    import-values:\n      - x\n    alias: db\n",
  );
  expect(files).toMatchObject({
    "Chart.yaml": output,
    "values.yaml": "{}\n",
    "crds/widget-crd.yaml": "# Built by chant; do not edit.\nkind: {{ x }}",
  });
  expect(Object.keys(files)).not.toContain("values.schema.json");
});

test("values give a schema, runtime slots and overrides", async () => {
  const { files } = await build(`
    export const defaults = new Values({
      replicaCount: 0, off: false, service: { type: "NodePort", port: 80, name: "" },
      db: { host: runtimeSlot("Where it is"), user: "app" }, mixed: [{ a: 1 }, { a: "x", b: true }],
    });
    export const prod = new ValuesOverride({ filename: "values-prod", values: { replicaCount: 3 } });`);
  const { properties, required } = JSON.parse(files["values.schema.json"]);
  expect(required).toBeUndefined();
  expect(properties.replicaCount).toEqual({ type: "integer", default: 0, minimum: 0 });
  expect(properties.service.properties).toMatchObject({
    type: { enum: { length: 4 } },
    port: { maximum: 65535 },
  });
  expect([properties.service.properties.name, properties.db.properties.host]).toEqual([{}, {}]);
  expect(properties.mixed.items).toEqual({ type: "object", properties: { a: {}, b: { type: "boolean" } } });
  expect(load(files["values.yaml"]).db).toEqual({ host: "", user: "app" });
  expect(files["values-runtime-slots.yaml"]).toBe("db:\n  # Where it is\n  host: ''\n");
  expect(files["values-prod.yaml"]).toBe("replicaCount: 3\n");
});

test("-o writes the folders, and writes them again after a change", async () => {
  const source = (name) => `import { HelmNotes, HelmTest, HelmWebApp } from "chant-host/helm";
    export const app = HelmWebApp({ name: "${name}" });
    export const notes = new HelmNotes({ content: "${name}" });
    export const ping = new HelmTest({ containers: [{ name: "${name}" }] });`;
  const project = createProject({}, { lexicons: ["helm"] });
  for (const name of ["one", "one", "two"]) {
    project.write({ "main.ts": source(name) });
    await project.host.run("build", { lexicon: "helm", output: "chart/Chart.yaml" });
    for (const path of [
      "Chart.yaml",
      "templates/NOTES.txt",
      "templates/_helpers.tpl",
      "templates/tests/ping.yaml",
    ])
      expect(project.read(`chart/${path}`)).toContain(name);
  }
  await project.host.run("update", {});
  expect(project.read(".chant/types/lexicon-k8s.d.ts")).toContain("class Deployment");
});

test.each([
  [
    "export const a = new Pod({ spec: { containers: [If(values.x, { name: 'a', imgae: 'b' })] } });",
    /^property-unknown 2:.*imgae/,
  ],
  [
    "export const a = new HelmHook({ hook: 'pre-install', resource: new Pod({ spec: { containers: 1 } }) });",
    /^property-type 2:.*a.resource.spec.containers/,
  ],
  [
    "export const a = new HelmHook({ hook: 'before', resource: new ConfigMap({}) });",
    /^property-type 2:.*pre-install/,
  ],
  ["export const a = new HelmHook({ hook: 'test', resource: 'x' });", /must be a Kubernetes object/],
  ["export const a = new Chart({ version: 'one' });", /semantic version/],
  ["export const a = new Chart({ name: Release.Name });", /^value-invalid 2:.*doesn't render/],
  ["export const a = new HelmCRD({ content: '', filename: '../x.yaml' });", /without a directory/],
  ["export const a = new ValuesOverride({ filename: 'values', values: {} });", /^name-invalid/],
  [
    "export const a = new HelmNotes({ content: '' }); export const c = new HelmNotes({ content: '' });",
    /NOTES.txt/,
  ],
  ["export const a = new ConfigMap({ data: { a: runtimeSlot() } });", /runtime slot/],
  ["export const a = new ConfigMap({ data: { a: Range(values.x, 'a') } });", /a Range gives a list/],
  [
    "export const a = new ConfigMap({ metadata: If(values.x, { name: 'a' }) });",
    /metadata can't be one expression/,
  ],
  ["export const a = new ConfigMap({}); export const b = new Chart({ type: 'library' });", /library chart/],
])("%s is a located error", async (source, expected) => {
  expect(await problems(K8S + source)).toEqual([expect.stringMatching(expected)]);
});

test.each([
  ["values.on ? 'a' : 'b'", "deploy-time-value"],
  ["`${values.a}`.toUpperCase()", "deploy-time-value"],
  ["`${If(values.a, { b: 1 })}`", "deploy-time-value"],
  ["Release.name", "attribute-unknown"],
])("%s stops the build", async (expression, code) => {
  const source = `${K8S}export const a = new ConfigMap({ data: { a: ${expression} } });`;
  await expect(build(source, {}, { strict: false })).rejects.toMatchObject({ code, location: { line: 2 } });
});

test("what a template reads is checked against the chart", async () => {
  const { warnings } = await build(`${K8S}
    export const defaults = new Values({ image: { tag: "1" }, open: {}, resources: { limit: {} }, name: Release.Name });
    export const pod = new Pod({ containers: [
      { name: include("other.name"), image: values.image.tga, workingDir: values.open.any, resources: values.resources },
    ] });`);
  expect(warnings.map(({ ruleId, remedy }) => `${ruleId} ${remedy}`).sort()).toEqual([
    expect.stringMatching(/^helper-unknown/),
    'property-unknown Did you mean "limits"?',
    expect.stringMatching(/^value-not-rendered/),
    expect.stringMatching(/^value-undeclared/),
  ]);
});

test("of several charts the last wins, with a warning, and the others' templates keep their helpers and values", async () => {
  const { output, files, warnings } = await build(`
    export const a = HelmWebApp({ name: "web" });
    export const b = HelmWorker({ name: "worker" });`);
  expect(output).toContain("name: worker");
  expect(files["templates/_helpers.tpl"]).toContain('define "web.fullname"');
  expect(load(files["values.yaml"])).toMatchObject({
    service: { port: 80 },
    image: { repository: "worker" },
  });
  expect(new Set(warnings.map(({ ruleId }) => ruleId))).toEqual(new Set(["chart-repeated"]));
  expect(warnings.map(({ message }) => message).join()).toContain("bValues.image.repository");
});

test("two objects may share a name only if each has a condition", async () => {
  const named = "new ConfigMap({ metadata: { name: 'one' } })";
  const first = `${K8S}export const a = If(values.on, ${named});`;
  expect(await problems(`${first} export const b = If(values.on.pipe("not"), ${named});`)).toEqual([]);
  expect(await problems(`${first} export const b = ${named};`)).toEqual([
    expect.stringMatching(/^name-invalid/),
  ]);
});

test("a composite's members can be exported one by one", async () => {
  const { files, warnings } = await build(`
    const app = HelmWebApp({ name: "web", autoscaling: false, serviceAccount: false });
    export const { chart, values: defaults, deployment, service, ingress } = app;`);
  expect(warnings).toEqual([]);
  expect(files["templates/ingress.yaml"]).toMatch(/^\{\{- if .Values.ingress.enabled \}\}\n/m);
});

test("a chart that was built in another clone and committed can be built again", async () => {
  const source = (name) => `export const chart = new Chart({ name: "${name}" });
    export const notes = new HelmNotes({ content: "${name}" });`;
  const { files } = await build(source("old"));
  const project = createTestWorkspace({
    declaration: null,
    git: true,
    files: {
      ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`chart/${path}`, text])),
      "main.ts": `import { Chart, HelmNotes } from "chant-host/helm";\n${source("new")}`,
    },
  });
  await project.host.run("build", { output: "chart/Chart.yaml" });
  expect(project.read("chart/templates/NOTES.txt")).toMatch(/new$/);
  expect(project.read("chart/templates/_helpers.tpl")).toContain('define "new.name"');
});

test.each([
  ["build", { path: "app", output: "out/app/Chart.yaml" }],
  ["workspace build", { output: "out" }],
])("%s removes the files of entities that are gone, and leaves the user's", async (command, input) => {
  const chart = `import { Chart, HelmCRD, HelmNotes } from "chant-host/helm"; ${K8S}
    export const chart = new Chart({ name: "app" });`;
  const project = createTestWorkspace({
    declaration: { members: [{ name: "app", dir: "app", kind: "chant" }] },
    files: {
      "app/chant.config.json": {},
      "app/main.ts": `${chart}
        export const old = new ConfigMap({}), notes = new HelmNotes({ content: "a" });
        export const crd = new HelmCRD({ content: "kind: A" });`,
    },
  });
  await project.host.run(command, input);
  project.write({ "app/main.ts": chart, "out/app/templates/mine.yaml": "kind: B\n" });
  await project.host.run(command, input);
  const left = readdirSync(join(project.root, "out/app"), { recursive: true });
  expect(left.filter((path) => path.includes("/")).sort()).toEqual([
    "templates/_helpers.tpl",
    "templates/mine.yaml",
  ]);
});

test("defaults change a composite's container, and don't add its namesake", async () => {
  const { files } = await build(`export const app = HelmWebApp({ name: "app", defaults: {
    deployment: { spec: { template: { spec: { containers: [{ name: "app", workingDir: "/w" }] } } } } } });`);
  const template = files["templates/app-deployment.yaml"];
  expect(template).toContain("workingDir: /w");
  expect(template.match(/- name: app$/gm)).toHaveLength(1);
});

test("the schema takes a number or text where an install may give either", async () => {
  const { files } = await build('export const defaults = new Values({ port: "5432", cpu: 1, user: "app" });');
  expect(JSON.parse(files["values.schema.json"]).properties).toMatchObject({
    port: { type: ["string", "number"] },
    cpu: { type: ["string", "number"] },
    user: { type: "string" },
  });
});

test("a chart of the first format gets no type", async () => {
  const { output } = await build('export const chart = new Chart({ apiVersion: "v1", name: "old" });');
  expect(load(output)).toEqual({ apiVersion: "v1", name: "old", version: "0.1.0" });
});
