import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { dump, loadAll } from "js-yaml";
import { createProject } from "../../../../test/support/builds.ts";
import { ROOT } from "../../../../test/support/project.ts";

const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const version = (name, openAPIV3Schema, served = true) => ({ name, served, schema: { openAPIV3Schema } });
const crd = (kind, versions, group = "example.com") => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  spec: { group, names: { kind }, versions },
});

const spec = object(
  {
    size: { type: "string", enum: ["small", "large"], description: "How big, as in */ this." },
    mode: { type: "string", default: "auto" },
    port: { "x-kubernetes-int-or-string": true },
    extra: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  },
  { required: ["size", "mode"] },
);
const WIDGET = crd("Widget", [
  version("v1beta1", object({ spec: object({ old: { type: "boolean" } }) })),
  version(
    "v1",
    object({ metadata: { type: "object" }, spec, status: object({}) }, { required: ["metadata"] }),
  ),
  version("v2", object({}), false),
]);
const OPEN = crd("Service", [
  version("v1", { type: "object", "x-kubernetes-preserve-unknown-fields": true }),
]);

const project = createProject(
  {
    "install.yaml": [{ apiVersion: "v1", kind: "Namespace" }, WIDGET].map((one) => dump(one)).join("---\n"),
    "list.json": { kind: "List", items: [OPEN] },
    "src/main.ts": `import { Service } from "../crds/service.ts";
      import { Widget, WidgetV1beta1 } from "../crds/widget.ts";
      export const bigOne = new Widget({ size: "large", port: "http", extra: { a: [1] } });
      export const older = new WidgetV1beta1({ spec: { old: true } });
      export const open = new Service({ target: bigOne.name });`,
    "bad/main.ts": `import { Widget } from "../crds/widget.ts";
      export const a = new Widget({ spec: { size: "small", prot: 1 } });
      export const b = new Widget({ metadata: { name: "B" }, size: "huge" });`,
  },
  { lexicons: ["k8s"] },
);
const update = async (input) => (await project.host.run("update", input)).data;

test("each kind gets a file, once, whose classes fold and run alike", async () => {
  const input = { crd: ["install.yaml", "list.json"] };
  expect((await update({ ...input, dryRun: true })).paths).toEqual(["crds/widget.ts", "crds/service.ts"]);
  expect((await update(input)).paths).toHaveLength(2);
  expect((await update(input)).paths).toEqual([]);

  const { data } = await project.host.run("build", { path: "src", strict: true });
  expect(loadAll(data.output)).toEqual([
    {
      apiVersion: "example.com/v1",
      kind: "Widget",
      metadata: { name: "big-one" },
      spec: { size: "large", port: "http", extra: { a: [1] } },
    },
    { apiVersion: "example.com/v1beta1", kind: "Widget", metadata: { name: "older" }, spec: { old: true } },
    { apiVersion: "example.com/v1", kind: "Service", metadata: { name: "open" }, target: "big-one" },
  ]);
  expect((await project.host.run("build", { path: "src", fold: false })).data.output).toBe(data.output);
});

test("a build and tsc both find the faults", async () => {
  await update({ crd: ["install.yaml", "list.json"] });
  const failure = await project.host.run("build", { path: "bad" }).catch((error) => error);
  expect(failure.document.diagnostics.map(({ ruleId, line }) => `${line} ${ruleId}`)).toEqual([
    "2 property-unknown",
    "3 property-type",
    "3 name-invalid",
  ]);

  await update({});
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const { stdout } = spawnSync(process.execPath, [tsc], { cwd: project.root, encoding: "utf8" });
  expect(stdout.split("\n").filter((line) => /^\S/.test(line))).toEqual([
    expect.stringMatching(/^bad.main.ts\(2,.*prot/),
    expect.stringMatching(/^bad.main.ts\(3,.*huge/),
  ]);
});

test.each([
  ["kind: Namespace", "has no CustomResourceDefinition"],
  ["a: [", "Flow sequence"],
  [dump({ ...WIDGET, apiVersion: "apiextensions.k8s.io/v1beta1" }), "is not in apiextensions.k8s.io/v1"],
  [dump(crd("../Up", [])), "spec.names.kind"],
  [dump(crd("A", [version("v1", object({}), false)])), "no version that is served"],
  [dump(crd("A", [version("v1", object({ spec: null }))])), "the schema of A is malformed"],
  [dump(crd("Mine", WIDGET.spec.versions)), "crds/mine.ts is taken"],
  [dump({ kind: "List", items: [WIDGET, crd("Widget", OPEN.spec.versions, "b.io")] }), "this Widget of b.io"],
])("refused at its place: %#", async (text, message) => {
  const { host } = createProject({ "in.yaml": text, "crds/mine.ts": "// Mine\n" });
  await expect(host.run("update", { crd: ["in.yaml"] })).rejects.toMatchObject({
    message: expect.stringContaining(message),
    location: { file: "in.yaml" },
  });
});

test("patterns, lengths, whole numbers and open ranges are checked", async () => {
  const fields = {
    share: { type: "number", minimum: 0, exclusiveMinimum: true, maximum: 1, exclusiveMaximum: true },
    count: { type: "integer" },
    zone: { type: "string", pattern: "^[a-z]+$", maxLength: 3 },
    word: { type: "string", pattern: "^[[:alpha:]]+$" },
  };
  const { host } = createProject({
    "in.yaml": dump(crd("Quota", [version("v1", object({ spec: object(fields) }))])),
    "main.ts": `import { Quota } from "./crds/quota.ts";
      export const a = new Quota({ share: 0.5, count: 2, zone: "eu", word: "go" });
      export const b = new Quota({ share: 0, count: 1.5, zone: "EU" });
      export const c = new Quota({ share: 1, zone: "euro" });`,
  });
  await host.run("update", { crd: ["in.yaml"] });
  const failure = await host.run("build", {}).catch((error) => error);
  expect(failure.document.diagnostics.map(({ message }) => message)).toEqual([
    "b.share: this number must be more than 0",
    "b.count: this number must be a whole number",
    "b.zone: this string must be like ^[a-z]+$",
    "c.share: this number must be less than 1",
    "c.zone: this string must be at most 3 characters long",
  ]);
});
