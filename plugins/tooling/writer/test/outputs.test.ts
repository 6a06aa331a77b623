import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { writerService } from "chant-host/plugin";
import { createTestWorkspace } from "chant-host/testing";

const queue = (wait) =>
  `import { Queue } from "chant-host/aws"; export const q = new Queue({ VisibilityTimeout: ${wait} });`;
const TEMPLATE = "AWSTemplateFormatVersion: '2010-09-09'\nResources: {}\n";
const REPLACED = ".git/chant/outputs.v1/replaced";
const PNG = Buffer.from("89504e470d0a1a0a00000000", "hex");

function workspaceWith(files = {}, { generated, git = true } = {}) {
  const members = [{ name: "app", dir: "app", kind: "chant", generated }];
  return createTestWorkspace({
    declaration: { members },
    files: { "app/chant.config.json": {}, "app/q.ts": queue(1), ...files },
    env: { XDG_STATE_HOME: createTestWorkspace().root },
    git,
  });
}

const build = (workspace, output) => workspace.host.run("build", { path: "app", output });

const COMMANDS = [
  "build app -o",
  "graph app -o",
  "workspace graph --format dot -o",
  "workspace lint -o",
  "workspace check --update-baseline --baseline",
  "workspace ls --events",
];

describe.each(COMMANDS)("%s", (command) => {
  test("replaces no committed file of yours, and makes no config or trust file, through a link or not", async () => {
    const mine = { "decisions/a.md": "---\nid: a\ntitle: A\n---\n", "data.json": '{"wait":1}' };
    const workspace = workspaceWith(mine);
    symlinkSync("data.json", join(workspace.root, "alias"));
    symlinkSync(".chant/allowed_signers", join(workspace.root, "dangling"));
    symlinkSync(".git", join(workspace.root, "door"));
    workspace.commit("Link");
    for (const path of ["decisions/a.md", "alias", "dangling", "door/new", "chant.host.json"])
      expect([path, (await workspace.chant(`${command} ${path}`)).exitCode]).toEqual([path, 1]);
    expect([workspace.git("status", "--porcelain"), workspace.exists(".git/new")]).toEqual(["", false]);
  });

  test("replaces its own output", async () => {
    const workspace = workspaceWith();
    expect((await workspace.chant(`${command} out`)).exitCode).toBe(0);
    workspace.write({ "app/q.ts": `${queue(2)} export const r = new Queue({});` });
    expect((await workspace.chant(`${command} out`)).exitCode).toBe(0);
    expect(workspace.read("out")).not.toBe("");
  });
});

test.each([
  "build app",
  "graph app",
  ...["json", "dot", "mermaid", "html"].map((format) => `workspace graph --format ${format}`),
  ...["json", "stylish", "sarif", "github", "markdown"].map((format) => `workspace lint --format ${format}`),
])("the output of `%s` is known without a receipt, as that of an older release must be", async (command) => {
  const workspace = workspaceWith({}, { git: false });
  await workspace.chant(`${command} -o first`);
  workspace.write({
    out: workspace.read("first"),
    "chant.workspace.json": { name: "other", schema: 1, members: [{ name: "b", dir: "app", kind: "chant" }] },
    "app/q.ts": `${queue(2)} export let r = new Queue({});`,
  });
  await workspace.chant(`${command} -o out`);
  expect(workspace.read("out")).not.toBe(workspace.read("first"));
});

describe("a document of the output's kind", () => {
  test.each([true, false])(
    "is replaced if this command wrote it, even once reformatted (git: %s)",
    async (git) => {
      const workspace = workspaceWith({}, { git });
      await build(workspace, "out.yaml");
      workspace.write({ "out.yaml": `# formatted\n${workspace.read("out.yaml")}` });
      await build(workspace, "out.yaml");
      expect(workspace.read("out.yaml")).not.toContain("formatted");
    },
  );

  test.each(["committed.yaml", "ignored.yaml"])("is replaced in a fresh clone: %s", async (output) => {
    const workspace = workspaceWith({ [output]: TEMPLATE, ".gitignore": "ignored.yaml" });
    await build(workspace, output);
    expect(workspace.read(output)).toContain("AWS::SQS::Queue");
    const [copy] = readdirSync(join(workspace.root, REPLACED));
    expect(workspace.read(`${REPLACED}/${copy}`)).toBe(TEMPLATE);
  });

  test.each([true, false])("stays if nothing could give it back (git: %s)", async (git) => {
    const workspace = workspaceWith({}, { git });
    workspace.write({ "mine.yaml": TEMPLATE });
    await expect(build(workspace, "mine.yaml")).rejects.toThrow("git can't give it back");
  });

  test("stays if some code imports it, though that code is not built", async () => {
    const workspace = workspaceWith({
      "conf/app.json": { AWSTemplateFormatVersion: "2010-09-09", Resources: {} },
      "mailer/a.ts": 'import base from "../conf/app.json";',
    });
    await expect(workspace.host.run("workspace build", { output: "conf" })).rejects.toThrow(
      "mailer/a.ts imports that file",
    );
  });

  test("stays if the command read it, though it wrote it too", async () => {
    const workspace = workspaceWith();
    await build(workspace, "out.json");
    workspace.write({ "app/q.ts": `import old from "../out.json"; ${queue(2)} export const copy = old;` });
    await expect(build(workspace, "out.json")).rejects.toThrow("that is an input");
  });
});

test("a file that is declared generated is replaced whatever it holds, and one kept by hand never", async () => {
  const generator = "chant build . -o out.yaml";
  const generated = [
    { path: "out.yaml", generator },
    { path: "own.yaml", generator, handWritten: { because: "we trim it" } },
  ];
  const workspace = workspaceWith({ "app/out.yaml": "<<<<<<<", "app/own.yaml": TEMPLATE }, { generated });
  await build(workspace, "app/out.yaml");
  await expect(build(workspace, "app/own.yaml")).rejects.toThrow("kept by hand");
  expect((await workspace.host.run("workspace check", { generated: true })).exitCode).toBe(0);
});

test("an edit of an output is kept when the output is made again", async () => {
  const workspace = workspaceWith();
  const draw = () => workspace.chant("workspace graph --format mermaid -o g.mmd");
  await draw();
  workspace.write({ "g.mmd": `${workspace.read("g.mmd")}  n0 --> mine\n` });
  await draw();
  const [copy] = readdirSync(join(workspace.root, REPLACED));
  expect(workspace.read(`${REPLACED}/${copy}`)).toContain("mine");
});

test("a colony's log is not added to a file of yours", async () => {
  const workspace = workspaceWith({ "old.jsonl": '{"time":"2026-01-01T00:00:00Z"}\n' });
  const refused = await workspace.chant("colony --log app/q.ts");
  expect(refused.stderr).toContain("no earlier output");
  expect((await workspace.chant("colony --log old.jsonl")).stderr).not.toContain("no earlier output");
});

test("any plugin's output is guarded, and known again by its receipt", async () => {
  const workspace = workspaceWith({ mine: "mine", report: "" });
  const writer = await workspace.host.resolve(writerService);
  const write = (name, content) =>
    writer.apply({ action: "report", outputs: {}, files: [{ path: join(workspace.root, name), content }] });
  await write("report", "one");
  await write("report", "two");
  await expect(write("mine", "three")).rejects.toMatchObject({ code: "usage-invalid" });
  workspace.write({ report: "notes" });
  await expect(write("report", "three")).rejects.toMatchObject({ code: "usage-invalid" });
});

describe("inside a nested workspace", () => {
  function withNested() {
    const generated = [{ path: "made", generator: "touch ran" }];
    const members = [
      { name: "inner", dir: "inner", kind: "workspace", box: {}, generated },
      { name: "app", dir: "app", kind: "chant" },
    ];
    const files = {
      "inner/chant.workspace.json": { name: "inner", schema: 1, members: [] },
      "inner/made": "",
      ...Object.fromEntries(
        ["app", "inner/app"].flatMap((dir) => [
          [`${dir}/chant.config.json`, {}],
          [`${dir}/q.ts`, queue(1)],
        ]),
      ),
      "cover.png": PNG,
      "go.op.ts": `import { Op, phase, shell } from "chant-host/op";
        export default Op({ name: "go", phases: [phase("Go", [shell("touch ran", { cwd: "door" })])] });`,
    };
    const workspace = createTestWorkspace({ declaration: { members }, files, git: true });
    symlinkSync("inner", join(workspace.root, "door"));
    workspace.commit("Link");
    return workspace;
  }

  test.each([
    "workspace generate",
    "workspace check --generated",
    "workspace box listing set inner --cover cover.png",
    "workspace build -o inner/dist",
    "workspace graph -o door/graph.json",
    "workspace ls --events inner/events",
    "workspace check --update-baseline --baseline inner/known.json",
    "build inner/app",
    "graph inner/app",
    "lint inner/app --fix",
    "update inner/app",
    "init inner/new",
    "run go",
  ])("the outer `%s` does nothing", async (command) => {
    const workspace = withNested();
    const { exitCode, stdout, stderr } = await workspace.chant(command);
    expect([exitCode, workspace.git("status", "--porcelain", "--ignored")]).toEqual([1, ""]);
    expect(stdout + stderr).toContain("belongs to the nested workspace");
  });

  test("its own commands write, and so does the one that first declares it", async () => {
    const workspace = withNested();
    expect((await workspace.chant("build app -o out.json", { cwd: "inner" })).exitCode).toBe(0);
    workspace.write({ "inner/chant.workspace.json": null });
    const writer = await workspace.host.resolve(writerService);
    const files = ["README.md", "chant.workspace.json"].map((name) => ({
      path: join(workspace.root, "inner", name),
      content: "{}",
    }));
    await writer.apply({ action: "init", files });
    const again = files.map((file) => ({ ...file, content: "[]" }));
    await expect(writer.apply({ action: "init", files: again })).rejects.toMatchObject({
      code: "nested-workspace",
    });
  });
});
