import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { createProject } from "../../../../test/support/builds.ts";

const LIST = "out/.ci.yml.chant-files";
const workflows = (...names) => ({
  "src/main.ts": `import { Workflow } from "chant-host/github";
    const make = (name) => new Workflow({ name, on: "push", jobs: { a: { runsOn: "linux" } } });
    ${names.map((name) => `export const ${name} = make("${name}");`).join("\n")}`,
});
const filesIn = ({ root }, dir = "out") => readdirSync(join(root, dir)).sort();

async function build(project, names, output = "out/ci.yml") {
  project.write(workflows(...names));
  return (await project.host.run("build", { path: "src", output })).data;
}

test("a file goes with its source, in another clone too, and the user's own stay", async () => {
  const first = createProject({ "out/mine.yml": "on: push\n" });
  await build(first, ["ci", "nightly"]);
  const clone = createProject({});
  cpSync(join(first.root, "out"), join(clone.root, "out"), { recursive: true });
  for (const file of [LIST, "out/nightly.yml"])
    clone.write({ [file]: clone.read(file).replaceAll("\n", "\r\n") });

  expect((await build(clone, ["ci"])).warnings).toEqual([]);
  expect(filesIn(clone)).toEqual(["ci.yml", "mine.yml"]);
});

test("an edited file stays, and is reported until it is deleted", async () => {
  const project = createProject({});
  await build(project, ["ci", "nightly"]);
  project.write({ "out/nightly.yml": `${project.read("out/nightly.yml")}# mine\n` });
  await build(project, ["ci"]);
  expect((await build(project, ["ci"])).warnings).toMatchObject([
    { ruleId: "output-left-over", file: "out/nightly.yml" },
  ]);

  rmSync(join(project.root, "out/nightly.yml"));
  expect((await build(project, ["ci"])).warnings).toEqual([]);
  expect(filesIn(project)).toEqual(["ci.yml"]);
});

test("a file stays while another output lists it", async () => {
  const project = createProject({});
  await build(project, ["ci", "nightly"]);
  await build(project, ["deploy", "nightly"], "out/deploy.yml");
  await build(project, ["ci"]);
  expect(project.exists("out/nightly.yml")).toBe(true);
  await build(project, ["deploy"], "out/deploy.yml");
  expect(filesIn(project)).toEqual(["ci.yml", "deploy.yml"]);
});

test("a list removes nothing outside its directory, and a newer one stops the build", async () => {
  const project = createProject({});
  await build(project, ["ci", "nightly"]);
  const list = project.read(LIST);
  project.write({ "copy.yml": project.read("out/nightly.yml"), [LIST]: list.replace("nightly", "../copy") });
  await build(project, ["ci"]);
  expect(project.exists("copy.yml")).toBe(true);

  project.write({ [LIST]: list.replace("version 1", "version 2") });
  await expect(build(project, ["ci"])).rejects.toMatchObject({ code: "file-list-newer" });
});

function createWorkspace(generated = []) {
  const members = [{ name: "ci", dir: "src", kind: "chant", generated }];
  return createTestWorkspace({ git: true, declaration: { members }, files: { "src/chant.config.json": {} } });
}

test("a file that is now written by hand stays", async () => {
  const entry = { path: "out/nightly.yml", generator: "chant build -o out/ci.yml" };
  const workspace = createWorkspace([{ ...entry, handWritten: { because: "Taken over." } }]);
  await build(workspace, ["ci", "nightly"], "src/out/ci.yml");
  await build(workspace, ["ci"], "src/out/ci.yml");
  expect(filesIn(workspace, "src/out")).toEqual(["ci.yml", "nightly.yml"]);
});

test("check --generated names a file that the generator would remove", async () => {
  const workspace = createWorkspace([{ path: "out/ci.yml", generator: "chant build -o out/ci.yml" }]);
  await build(workspace, ["ci", "nightly"], "src/out/ci.yml");
  workspace.commit("Drop a workflow", workflows("ci"));
  const { stdout } = await workspace.chant("workspace check --generated --json");
  expect(stdout).toContain("src/out/nightly.yml");
  expect(workspace.exists("src/out/nightly.yml")).toBe(true);
});

test("a new workflow can't take the output from the one that has it", async () => {
  const workspace = createWorkspace();
  await build(workspace, ["ci"], "out/main.yml");
  await build(workspace, ["ci", "nightly"], "out/main.yml");
  await expect(build(workspace, ["audit", "ci"], "out/main.yml")).rejects.toMatchObject({
    code: "output-moved",
  });
  expect(workspace.read("out/main.yml")).toContain("name: ci");

  workspace.write({ "out/main.yml": null });
  await build(workspace, ["audit", "ci"], "out/main.yml");
  expect([workspace.read("out/main.yml"), workspace.read("out/ci.yml")]).toEqual([
    expect.stringContaining("name: audit"),
    expect.stringContaining("name: ci"),
  ]);
});

test("a workspace's build keeps each workflow in its place, and removes those that are gone", async () => {
  const workspace = createWorkspace();
  const buildAll = async (...names) => {
    workspace.write(workflows(...names));
    return (await workspace.host.run("workspace build", { output: "out" })).data.members[0];
  };
  await buildAll("ci", "nightly");
  expect(workspace.read("out/ci.yaml")).toContain("name: ci");
  expect(workspace.exists("out/ci/nightly.yml")).toBe(true);
  expect((await buildAll("audit", "ci")).reason.code).toBe("output-moved");
  await buildAll("ci");
  expect(filesIn(workspace, "out/ci")).toEqual([]);
});
