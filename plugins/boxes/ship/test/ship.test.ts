import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { assertMatchesSchema, createTestWorkspace } from "chant-host/testing";
import { addRemote, jsonLines, writeDirectly } from "../../../../test/support/ledger.ts";
import { testWith } from "../../../../test/support/project.ts";
import { tokenOf } from "../../../../test/support/secrets.ts";
import { makeKey } from "../../../../test/support/signing.ts";

const item = (id, state) => `---\nschema: 1\nid: ${id}\ntitle: An item\nstate: ${state}\n---\n`;

/** The app profile, committed in a directory of the repository. */
async function planted({ dir = ".", by = "github:ines", fields = {}, files = {}, env = {} } = {}) {
  const workspace = createTestWorkspace({
    declaration: null,
    git: true,
    files,
    env: { CHANT_SHIP_BY: by, ...env },
  });
  await workspace.host.run("workspace init", { profile: "app", name: "fern", dir });
  const file = `${dir}/chant.workspace.json`;
  workspace.commit("Plant", { [file]: { ...JSON.parse(workspace.read(file)), ...fields } });
  const inBox = (command, input) =>
    workspace.host.run(command, input, { cwd: join(workspace.root, dir, "box") });
  return {
    ...workspace,
    run: () => inBox("run", { op: "release" }),
    approve: () => inBox("approve", { op: "release", gate: "ship", actor: "github:sam" }),
    async ship() {
      const { data } = await inBox("workspace status", { env: "prod" });
      await assertMatchesSchema("status", data);
      return data.members[1].box.ship;
    },
  };
}

const errorOf = ({ data }) => data.phases[0].steps[0].error;

test("the app profile ships the working tree as one commit, through the gate, to a recorded release", async () => {
  const box = await planted({
    files: { "work/W-001-a.md": item("W-001", "open"), "work/W-002-b.md": item("W-002", "done") },
  });
  const start = box.git("rev-parse", "HEAD");
  expect(await box.ship()).toMatchObject({
    op: "release",
    gate: "ship",
    env: "box",
    serving: null,
    pending: null,
  });
  box.write({
    "app/café.js": "new",
    "work/W-001-a.md": item("W-001", "done"),
    "work/W-002-b.md": `${item("W-002", "done")}A note.\n`,
    "work/W-003-c.md": item("W-003", "done"),
    "work/W-004-d.md": item("W-004", "open"),
  });

  expect((await box.run()).exitCode).toBe(3);
  expect(box.git("rev-parse", "HEAD")).toBe(start);
  await box.approve();
  box.write({ "decisions/notes.txt": "Bookkeeping goes on meanwhile." });
  expect((await box.run()).exitCode).toBe(0);

  expect(box.git("log", "--format=%an|%cn|%P|%(trailers:separator=%x2c)", `${start}..`)).toBe(
    `github:ines|Test|${start}|Chant-Record: work:W-001,Chant-Record: work:W-003`,
  );
  expect(box.git("status", "--porcelain")).toBe("?? decisions/notes.txt");
  expect(box.read("box/dist/site/café.js")).toBe("new");
  const serving = { commit: box.git("rev-parse", "HEAD"), component: "app", actor: "github:ines" };
  expect(await box.ship()).toMatchObject({ serving, pending: { files: 0, paths: [] } });

  box.commit("Later", { "app/app.js": "committed" });
  box.write({ "app/server.js": null, "workshop/설정.md": "new", "work/W-005-e.md": "bookkeeping" });
  utimesSync(join(box.root, "app/package.json"), 1, 1);
  box.git("rm", "--quiet", "--cached", "README.md");
  expect((await box.ship()).pending).toEqual({
    files: 3,
    paths: ["app/app.js", "app/server.js", "workshop/설정.md"],
  });
  expect((await box.chant("workspace status box")).stdout).toMatch(
    /box +release +\w{12} +github:ines +3 files/,
  );
});

test("an edit after the approval needs a new one, and the rest of the repository is not shipped", async () => {
  const box = await planted({ dir: "platform" });
  box.write({ "platform/app/a.js": "one", "other/staged": "s", "other/new": "n" });
  box.git("add", "other/staged");
  await box.run();
  await box.approve();
  box.write({ "platform/app/a.js": "two" });
  expect((await box.run()).exitCode).toBe(3);
  await box.approve();
  expect((await box.run()).exitCode).toBe(0);

  expect(box.git("show", "--format=", "--name-only")).toBe("platform/app/a.js");
  expect(box.git("status", "--porcelain")).toBe("A  other/staged\n?? other/new");
  box.write({ "platform/app/b.js": "b" });
  expect((await box.ship()).pending.paths).toEqual(["app/b.js"]);
});

test("a session's commit names it, even if a person prepared the same one, and a person may land it", async () => {
  const box = await planted();
  box.write({ "app/a.js": "one" });
  await box.run();
  const asAgent = await box.chant("run release", { cwd: "box", env: { CHANT_AGENT: "builder" } });
  expect(asAgent.exitCode).toBe(3);
  await box.approve();
  expect((await box.run()).exitCode).toBe(0);
  expect(box.git("log", "-1", "--format=%(trailers)")).toBe("Chant-Agent: builder");
});

test("shipping can't drop the rule that its own gate must be signed", async () => {
  const box = await planted({ fields: { identity: { gates: { ship: {} } } } });
  box.write({
    "chant.workspace.json": { ...JSON.parse(box.read("chant.workspace.json")), identity: undefined },
  });
  expect((await box.run()).exitCode).toBe(3);
  await expect(box.approve()).rejects.toThrow(/sign/);
});

test.each([
  ["CHANT_SHIP_BY does not name", { by: "" }],
  ["CHANT_SHIP_BY does not name", { by: "a\ncommitter b" }],
  ["work.kind.mjs can't be loaded", { dirty: { "work/work.kind.mjs": null, "app/a.js": "" } }],
  ["principal-unidentified", { by: "ines", fields: { identity: { attribution: "identified" } } }],
  [
    "app/.env holds a GitHub token",
    { dirty: { "app/.env": ["ghp", "k3Vq9ZrT1mXa7LpB0dYc5NwE8sHu2JfG6oRi"].join("_") } },
  ],
  ["README.md belongs to no member", { env: { CHANT_AGENT: "builder" }, dirty: { "README.md": "" } }],
  ["nobody", { env: { CHANT_AGENT: "nobody" }, dirty: { "app/a.js": "" } }],
  ["app/a.js holds a GitHub token", { files: { "app/a.js": "" }, dirty: { "app/a.js": tokenOf("ship") } }],
])("it stops before the gate: %s", async (message, { dirty = {}, ...options }) => {
  const box = await planted(options);
  box.write(dirty);
  expect(errorOf(await box.run())).toContain(message);
});

test("serving is the latest release of any component, and pending is capped or unknown", async () => {
  const members = [
    {
      name: "a",
      dir: "a",
      kind: "design",
      box: { ship: { op: "go", env: "site", bookkeeping: ["./notes/"], "x-n": 1 } },
    },
    { name: "b", dir: "b", kind: "design", box: { ship: { op: "go" } } },
    { name: "c", dir: "c", kind: "design", box: {} },
  ];
  const workspace = createTestWorkspace({ declaration: { members }, git: true });
  const head = workspace.git("rev-parse", "HEAD");
  const release = (component, gitSha, timestamp) => ({
    version: 1,
    component,
    gitSha,
    timestamp,
    env: "e",
    digest: "d",
    runId: "r",
    actor: "ci",
  });
  writeDirectly(workspace, {
    "_members/a/site/releases.jsonl": jsonLines(
      release("api", head, "2031-02"),
      release("web", "0".repeat(40), "2031-01"),
    ),
    "_members/b/box/releases.jsonl": jsonLines(release("web", "--output=x", "2031-01")),
  });
  workspace.write({
    "notes/n": "",
    ...Object.fromEntries(Array.from({ length: 205 }, (_, index) => [`a/${index}`, ""])),
  });

  const [a, b, c] = (await workspace.host.run("workspace status", { env: "prod" })).data.members.map(
    ({ box }) => box.ship,
  );
  expect(a).toMatchObject({
    serving: { component: "api", at: "2031-02" },
    pending: { files: 205 },
    "x-n": 1,
  });
  expect(a.pending.paths).toHaveLength(200);
  expect([b.serving.component, b.pending, c]).toEqual(["web", null, null]);
});

test("nothing ships in the middle of a merge", async () => {
  const box = await planted();
  box.git("switch", "--quiet", "--create", "other");
  box.commit("Other", { "app/b.js": "b" });
  box.git("switch", "--quiet", "main");
  box.git("merge", "--no-ff", "--no-commit", "other");
  expect(errorOf(await box.run())).toContain("a merge is under way");
});

test("content that only the index had is kept", async () => {
  const box = await planted();
  box.write({ "app/a.js": "staged" });
  box.git("add", "app/a.js");
  box.write({ "app/a.js": "shipped" });
  await box.run();
  await box.approve();
  await box.run();
  expect(["HEAD", "refs/chant/staged"].map((ref) => box.git("show", `${ref}:app/a.js`))).toEqual([
    "shipped",
    "staged",
  ]);
});

test("it stops before the gate if a submodule has work that the commit would lack", async () => {
  const box = await planted();
  const library = createTestWorkspace({ declaration: null, files: { a: "one" }, git: true });
  box.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library.root, "app/lib");
  expect((await box.run()).exitCode).toBe(3);
  box.write({ "app/lib/new": "work" });
  expect(errorOf(await box.run())).toContain("app/lib is a submodule with uncommitted work");
});

test("a committed secret is not shipped until the remote has it", async () => {
  const box = await planted();
  box.commit("Configure", { "app/prod.env": `TOKEN=${tokenOf("committed")}` });
  expect(errorOf(await box.run())).toContain("app/prod.env holds a GitHub token");
  addRemote(box);
  expect((await box.run()).data.status).toBe("gated");
  box.commit("Configure again", { "app/other.env": `TOKEN=${tokenOf("unpushed")}` });
  expect(errorOf(await box.run())).toMatch(/^[^;]*app\/other.env holds a GitHub token on line 1(?!.*prod)/);
});

testWith("ssh-keygen")("a signed approval outlasts bookkeeping, as base lists it", async () => {
  const key = makeKey();
  const box = await planted({
    fields: { identity: { gates: { ship: {} } } },
    files: { ".chant/allowed_signers": key.line("github:sam") },
  });
  const approve = () =>
    box.chant(`approve release ship --actor github:sam --sign ${key.file}`, { cwd: "box" });
  box.write({ "app/a.js": "one" });
  await box.run();
  await approve();

  const text = box.read("chant.workspace.json");
  const widened = JSON.parse(text);
  widened.members[1].box.ship.bookkeeping.push("chant.workspace.json", "app/b.js");
  box.write({ "chant.workspace.json": widened, "app/b.js": "unseen" });
  expect((await box.run()).exitCode).toBe(3);

  box.write({ "chant.workspace.json": text, "app/b.js": null });
  await box.run();
  await approve();
  box.write({ "decisions/notes.txt": "Meanwhile" });
  expect((await box.run()).exitCode).toBe(0);
});
