import { chmodSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { assertMatchesSchema, createTestWorkspace } from "chant-host/testing";
import { allowing, tokenOf } from "../../../../test/support/secrets.ts";

const member = (name, fields = {}) => ({ name, dir: name, kind: "design", travel: true, ...fields });
const OUT = { name: "out", dir: "out", kind: "workspace", roles: ["export"] };
const FILES = { "app/a.txt": "one\ntwo\n", "app/docs/café.md": "é", "lib/l.txt": "l", "ops/o.txt": "o" };

function workspaceOf(
  { members = [member("app"), member("lib"), member("ops", { travel: false }), OUT], ...fields } = {},
  files = {},
) {
  return createTestWorkspace({
    declaration: { members, ...fields },
    files: { ...FILES, ...files },
    git: true,
  });
}

async function run({ host }, input = {}, options = {}) {
  const { data } = await host.run("workspace export", input, options);
  await assertMatchesSchema("export", data);
  return data;
}

test("unignored files keep their bytes, modes and layout, and a repeat changes nothing", async () => {
  const workspace = workspaceOf({}, { ".gitignore": "*.log\n", "lib/gone": "" });
  workspace.write({ "app/run": "\uFEFF#!\r\n", "app/x.log": "ignored", "lib/gone": null });
  chmodSync(join(workspace.root, "app/run"), 0o755);
  symlinkSync("../lib", join(workspace.root, "app/lib"));
  expect(await run(workspace, { dryRun: true })).toMatchObject({ written: false, files: 6 });
  expect(workspace.exists("out")).toBe(false);

  const { manifest } = await run(workspace);
  const from = { workspace: "test", revision: workspace.git("rev-parse", "HEAD"), dirty: true };
  expect(manifest).toMatchObject({
    id: expect.stringMatching(/^exp-[0-9a-f]{12}$/),
    from,
    whole: true,
    members: ["app", "lib"],
  });
  expect(JSON.parse(workspace.read("out/.chant/export.json"))).toEqual(manifest);
  expect(Object.keys(manifest.files)).toEqual([
    "app/a.txt",
    "app/docs/café.md",
    "app/lib",
    "app/run",
    "lib/l.txt",
    "chant.workspace.json",
  ]);
  expect(workspace.read("out/app/run")).toBe("\uFEFF#!\r\n");
  expect(statSync(join(workspace.root, "out/app/run")).mode & 0o100).toBe(0o100);
  expect(readlinkSync(join(workspace.root, "out/app/lib"))).toBe("../lib");

  workspace.git("add", "out");
  await run(workspace);
  expect(workspace.git("diff", "--stat", "out") + workspace.git("ls-files", "--others", "out")).toBe("");

  const converted = workspace.read("out/chant.workspace.json").replaceAll("\n", "\r\n");
  workspace.write({ "out/chant.workspace.json": converted });
  await run(workspace);
  expect(workspace.read("out/chant.workspace.json")).toBe(converted);
});

test("a later export updates and removes its own files, and leaves anyone else's", async () => {
  const workspace = workspaceOf();
  expect((await run(workspace)).manifest.from.dirty).toBe(false);
  workspace.write({
    "app/docs": null,
    "app/./docs": "now a file",
    "app/a.txt": "new",
    "out/app/mine": "mine",
  });
  workspace.write({ "out/app/a.txt": "one\r\ntwo\r\n" });
  await run(workspace, { members: ["app"] });
  expect(["a.txt", "docs", "mine"].map((name) => workspace.read(`out/app/${name}`))).toEqual([
    "new",
    "now a file",
    "mine",
  ]);
  expect(workspace.exists("out/lib")).toBe(false);
});

test.each([
  ["an edited file", { "out/app/a.txt": "mine" }, "app/a.txt"],
  ["an edited file that no longer goes", { "out/lib/l.txt": "mine", "lib/l.txt": null }, "lib/l.txt"],
  [
    "an ignored file in the way",
    { ".gitignore": "out/", "out/app/new": "mine", "app/new": "theirs" },
    "app/new",
  ],
  ["a file below a path that becomes one", { "out/app/new/x": "mine", "app/new": "theirs" }, "app/new/x"],
  ["a file where a directory goes", { "out/app/new": "mine", "app/new/x": "theirs" }, "app/new"],
])("%s stops it, with nothing written", async (_name, files, path) => {
  const workspace = workspaceOf();
  await run(workspace);
  workspace.write({ ...files, "app/docs/café.md": "changed" });
  await expect(run(workspace)).rejects.toMatchObject({
    code: "export-conflict",
    message: expect.stringContaining(path),
  });
  expect([workspace.read(`out/${path}`), workspace.read("out/app/docs/café.md")]).toEqual(["mine", "é"]);
});

test("the only copy of a file that has left the host is not removed", async () => {
  const workspace = workspaceOf();
  workspace.write({ "lib/draft": "never committed" });
  await run(workspace);
  workspace.write({ lib: null });
  await expect(run(workspace, { members: ["app"] })).rejects.toThrow("the only copy of lib/draft from");
  workspace.git("add", "out");
  await run(workspace, { members: ["app"] });
  expect(workspace.exists("out/lib")).toBe(false);
});

test("the target must be empty or an export's, and is never left by a link or by its manifest", async () => {
  const workspace = workspaceOf({}, { "out/.gitkeep": "", "out/mine": "mine" });
  const refused = () => expect(run(workspace)).rejects.toMatchObject({ code: "export-conflict" });
  await refused();
  // What an export that was cut short leaves behind.
  workspace.write({ "out/mine": null, "out/lib/l.txt": "l", "out/.chant/export-staging/0": "half" });
  const { manifest } = await run(workspace);

  workspace.write({ "out/lib": null });
  symlinkSync("../ops", join(workspace.root, "out/lib"));
  await refused();
  workspace.write({
    "out/lib": null,
    "out/.chant/export.json": { ...manifest, files: { "../lib/l.txt": manifest.files["lib/l.txt"] } },
  });
  await refused();
  expect(workspace.git("status", "--porcelain", "lib", "ops")).toBe("");
});

test("the declaration loses what is tied to members left behind", async () => {
  const diagram = (name, source) => ({
    name,
    title: name,
    source,
    renderer: { tool: "mermaid", version: "11.4.1" },
  });
  const factory = {
    builds: ["app", "ops"],
    builders: "app",
    tiers: [{ tier: "small", agent: "a", session: "operator" }],
  };
  const links = ["lib", "ops"].map((name) => ({ member: name, output: "Url" }));
  const workspace = workspaceOf(
    {
      members: [
        member("app", {
          links,
          box: { factory },
          diagrams: [diagram("own", "app/a.txt"), diagram("far", "ops/o.txt")],
          "x-n": 1,
        }),
        member("lib"),
        member("ops", { travel: false }),
        { name: "inside", kind: "examples", glob: "app/examples/*" },
        { name: "outside", kind: "examples", glob: "examples/*" },
        OUT,
      ],
      pins: [{ path: "kinds" }, { path: "ops/kinds" }],
      diagrams: [diagram("all", "app/a.txt")],
      agents: [
        { name: "both", members: ["app", "ops"] },
        { name: "operator", member: "ops" },
      ],
      writeScope: { runner: { members: ["ops"] } },
    },
    { "kinds/package.json": {}, "ops/kinds/package.json": {} },
  );
  const { manifest } = await run(workspace);
  expect(manifest.dirs).toEqual(["app", "kinds", "lib"]);
  expect(manifest.dropped).toEqual({
    links: [{ member: "app", to: "ops" }],
    agents: ["operator"],
    pins: ["ops/kinds"],
    records: [],
    diagrams: ["all", "far"],
    other: ["/members/0/box/factory/builds/1", "/members/0/box/factory/tiers/0", "/members/4"],
  });
  expect(JSON.parse(workspace.read("out/chant.workspace.json"))).toMatchObject({
    members: [
      { links: [links[0]], box: { factory: { builds: ["app"] } }, "x-n": 1 },
      { name: "lib" },
      { name: "inside" },
    ],
    agents: [{ name: "both", members: ["app"] }],
    writeScope: { runner: { members: [] } },
  });
});

test("an export of the app profile, from below the git root, passes check with its port switched", async () => {
  const workspace = createTestWorkspace({ declaration: null, git: true });
  await workspace.host.run("workspace init", { profile: "app", name: "fern", dir: "platform" });
  const declaration = JSON.parse(workspace.read("platform/chant.workspace.json"));
  declaration.members = [...declaration.members.map((entry) => ({ ...entry, travel: true })), OUT];
  workspace.write({ "platform/chant.workspace.json": declaration });
  const [outer, inner] = ["platform", "platform/out"].map((dir) => ({ cwd: join(workspace.root, dir) }));

  const { manifest, switched } = await run(workspace, { param: ["port=8080"] }, outer);
  expect(switched).toEqual(["app/server.js", "chant.workspace.json"]);
  expect(manifest).toMatchObject({
    dirs: ["app", "box", "decisions", "kinds/app", "work"],
    hostValues: { ".": { port: { host: "3000", export: "8080" } } },
  });
  expect(workspace.read("platform/out/app/server.js")).toContain('"8080"');
  expect(workspace.read("platform/app/server.js")).toContain('"3000"');
  const { parameters, files } = JSON.parse(workspace.read(`platform/out/${manifest.locks[0]}`)).scopes["."];
  expect([parameters.port, files["README.md"]]).toEqual(["8080", undefined]);
  expect(manifest.files["app/server.js"].export).toBe(`sha256:${files["app/server.js"].sha256}`);
  for (const where of [outer, inner])
    expect((await workspace.host.run("workspace check", {}, where)).data.ok).toBe(true);

  const named = await run(workspace, { members: ["app,box"] }, outer);
  expect(named.manifest.dropped.records).toEqual(["decisions/decision.kind.mjs", "work/work.kind.mjs"]);
  expect((await workspace.chant("workspace export app", { cwd: "platform" })).stdout).toContain(
    "Exported app to out",
  );
});

test.each([
  ["export-member-refused", { members: ["ops"] }, {}],
  ["export-member-refused", {}, { members: [member("root", { dir: "." }), OUT] }],
  ["export-member-refused", {}, { members: [member("absent"), OUT] }],
  ["export-member-refused", {}, { members: [OUT] }],
  ["declaration-invalid", { members: ["ap"] }, {}],
  ["export-target-invalid", { to: "lib" }, {}],
  ["export-target-invalid", {}, { members: [member("app")] }],
  ["export-target-invalid", {}, { members: [member("app"), OUT, { ...OUT, name: "two", dir: "two" }] }],
  ["usage-invalid", { param: ["port=1"] }, {}],
  ["usage-invalid", { param: ['port=1"'] }, {}],
])("%s: %j %j", async (code, input, declaration) => {
  const workspace = workspaceOf(declaration);
  await expect(run(workspace, input)).rejects.toMatchObject({ code });
  expect(workspace.exists("out")).toBe(false);
});

test("an exported version that was never committed is kept when the next export replaces it", async () => {
  const workspace = workspaceOf();
  workspace.write({ "app/a.txt": "precious" });
  await run(workspace);
  workspace.git("checkout", "app/a.txt");
  await run(workspace);
  expect(workspace.read("out/app/a.txt")).toBe("one\ntwo\n");
  expect(workspace.git("show", "refs/chant/exported/out:out/app/a.txt")).toBe("precious");
});

test("so is what a clean filter took out of a committed version", async () => {
  const workspace = workspaceOf();
  workspace.git("config", "filter.strip.clean", "sed /^OUT/d");
  workspace.commit("Add", { ".gitattributes": "*.nb filter=strip", "app/a.nb": "code\nOUT result\n" });
  await run(workspace);
  workspace.commit("Export", { "app/a.nb": "other\n" });
  await run(workspace);
  expect(workspace.git("show", "refs/chant/exported/out:out/app/a.nb")).toBe("code\nOUT result");
});

test("a file with a secret is left out and named, whether new or committed, unless base allows it", async () => {
  const [secret, fixture] = [tokenOf("export"), tokenOf("fixture")];
  const committed = { ".gitignore": ".env\n", "app/old.js": secret, "app/fixture.js": fixture };
  const workspace = workspaceOf(allowing(fixture), committed);
  workspace.write({ "app/prod.env": `A=1\nB=${secret}`, "app/.env~": "PORT=80" });
  const { stdout, stderr } = await workspace.chant("workspace export --json");
  const { leftOut, manifest } = JSON.parse(stdout);
  expect(leftOut).toEqual([
    { path: "app/.env~", reason: "holds a copy of a file that git ignores" },
    { path: "app/old.js", reason: "holds a GitHub token on line 1" },
    { path: "app/prod.env", reason: "holds a GitHub token on line 2" },
  ]);
  for (const { path } of leftOut) {
    expect([workspace.exists(`out/${path}`), path in manifest.files]).toEqual([false, false]);
    expect(stderr).toContain(path);
  }
  expect(workspace.read("out/app/fixture.js")).toBe(fixture);
});

test("a secret in the declaration stops the export", async () => {
  const workspace = workspaceOf({ "x-note": tokenOf("export") });
  await expect(run(workspace)).rejects.toMatchObject({
    code: "export-member-refused",
    message: expect.stringContaining("chant.workspace.json holds a GitHub token"),
  });
  expect(workspace.exists("out")).toBe(false);
});

test("the export passes its own check, without the rules and generators that need the host", async () => {
  const generated = [
    { path: "a.txt", generator: "cp ../ops/o.txt a.txt", sources: ["ops/o.txt"] },
    { path: "docs/café.md", generator: "make", sources: ["app/a.txt"] },
  ];
  const workspace = workspaceOf({
    members: [member("app", { generated }), member("ops", { travel: false }), OUT],
    "x-owners": { forge: "github", rules: ["@acme/platform"] },
    "x-dependencies": { boundaries: [{ from: "app", never: "ops", because: "layers" }] },
  });
  const { manifest } = await run(workspace);
  expect(manifest.dropped.other).toEqual([
    "/x-owners",
    "/x-dependencies/boundaries",
    "/members/0/generated/0",
  ]);
  expect((await workspace.chant("workspace check", { cwd: "out" })).exitCode).toBe(0);
});
