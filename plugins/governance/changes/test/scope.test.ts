import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { assertMatchesSchema } from "chant-host/testing";
import { testWith } from "../../../../test/support/project.ts";
import {
  APP_PACKAGE,
  BOT,
  checkChanges,
  commitAs,
  createSigner,
  createStudio,
  DECIDED,
  decision,
  refusalsOf,
  REVIEWER,
  STUDIO,
  workItem,
} from "../../../../test/support/studio.ts";

const PERSON = "pat@example.com";
const REVIEW = { reviews: [{ reviewer: BOT, verdict: "agree", on: "2026-01-06" }] };
const refusals = async (workspace, input = {}) => refusalsOf(await checkChanges(workspace, input));

test("a session may write its member and propose a decision, and the report counts the claims", async () => {
  const workspace = createStudio();
  const first = commitAs(
    workspace,
    BOT,
    { "app/설정.md": "x", ...decision("d-002") },
    { message: "Propose" },
  );
  commitAs(workspace, PERSON, { "lib/a.js": "changed" });
  const document = await checkChanges(workspace);

  await assertMatchesSchema("changes", document);
  expect(document.ok).toBe(true);
  expect(document.scope).toMatchObject({
    restricted: ["agent", "reviewer"],
    agents: ["app", "wide"],
    claimed: 2,
  });
  expect(document.scope.commits).toMatchObject([
    {
      commit: first,
      subject: "Propose",
      principal: BOT,
      attested: false,
      class: "agent",
      agent: "app",
      paths: 2,
    },
    { principal: PERSON, class: "human", agent: null },
  ]);
  expect(document.paths[0]).toMatchObject({ path: "app/설정.md", member: "app" });
});

test("records are judged by the verb that the change amounts to", async () => {
  const workspace = createStudio();
  commitAs(workspace, BOT, decision("d-001", REVIEW));
  commitAs(workspace, BOT, decision("d-001", { ...REVIEW, ...DECIDED }));
  commitAs(workspace, BOT, { "decisions/d-001-queue.md": null });
  commitAs(workspace, BOT, workItem("W-001"));
  const { scope } = await checkChanges(workspace);
  expect(scope.findings.map(({ code, verb }) => `${code} ${verb}`)).toEqual([
    "write-scope-kind amend",
    "write-scope-kind delete",
    "write-scope-kind new",
  ]);
});

test("a protected file may change only where except says", async () => {
  const workspace = createStudio();
  const allowed = {
    ...APP_PACKAGE,
    version: "2.0.0",
    scripts: { ...APP_PACKAGE.scripts, test: "node --test" },
  };
  commitAs(workspace, BOT, { "app/package.json": allowed });
  expect(await refusals(workspace)).toEqual([]);

  commitAs(workspace, BOT, { "app/package.json": { ...allowed, scripts: { start: "other" } } });
  commitAs(workspace, BOT, { "app/package.json": null, "app/ops/guard/new\nline.js": "x" });
  expect(await refusals(workspace)).toEqual([
    "write-scope-protected app/package.json",
    "write-scope-protected app/ops/guard/new\nline.js",
    "write-scope-protected app/package.json",
  ]);
});

test("a class from a pinned package restricts its holders", async () => {
  const workspace = createStudio();
  commitAs(workspace, REVIEWER.toUpperCase(), { "docs/guide.md": "better", ...decision("d-001", REVIEW) });
  commitAs(workspace, REVIEWER, { "app/main.js": "mine", ...decision("d-002") });
  const document = await checkChanges(workspace);
  expect(refusalsOf(document)).toEqual([
    "write-scope-member app/main.js",
    "write-scope-kind decisions/d-002-queue.md",
  ]);
  expect(document.scope.commits[0].class).toBe("reviewer");
});

test("while a class has no supplier, no person's commit passes", async () => {
  const workspace = createStudio({ declaration: { pins: [] } });
  commitAs(workspace, PERSON, { "lib/a.js": "x", "lib/b.js": "x" });
  expect(await refusals(workspace)).toEqual(["write-scope-class-unknown"]);
});

describe("a restricted writer gains nothing", () => {
  const kindFile = "decisions/decision.kind.mjs";
  const edits = {
    "the declaration": { "chant.workspace.json": { ...STUDIO, writeScope: undefined, agents: undefined } },
    "the host config": {
      "chant.host.json": { plugins: { "write-scope": false, changes: false, checks: false } },
    },
    "the host config, so that it breaks": { "chant.host.json": "{" },
    "the trust file": { ".chant/trust.json": { schema: 1 } },
    "a kind file": { [kindFile]: 'export const recordKind = { name: "decision" };' },
    "a path plugin": { "tools/hello/plugin.js": 'throw new Error("the branch\'s code ran");' },
  };
  const plugin = {
    hostConfig: { plugins: { "./tools/hello": true } },
    files: {
      "tools/hello/chant-plugin.json": {
        id: "hello",
        description: "Taps",
        api: "^1.0.0",
        entry: "./plugin.js",
        taps: [{ hook: "host.declaration-load" }],
      },
      "tools/hello/plugin.js":
        'export default (register) => register.tap({ id: "host.declaration-load" }, () => {});',
    },
  };

  test.each(Object.entries(edits))("by editing %s", async (name, files) => {
    const workspace = createStudio(name === "a path plugin" ? plugin : {});
    commitAs(workspace, REVIEWER, files);
    commitAs(workspace, REVIEWER, { "lib/a.js": "mine" });
    expect(await refusals(workspace)).toEqual([
      `write-scope-member ${Object.keys(files)[0]}`,
      "write-scope-member lib/a.js",
    ]);
  });

  test("by naming another session, or one that does not exist", async () => {
    const workspace = createStudio();
    commitAs(
      workspace,
      BOT,
      { "lib/a.js": "x", "app/main.js": "x" },
      { message: "Try\n\nchant-agent: wide" },
    );
    commitAs(workspace, REVIEWER, { "app/main.js": "y" }, { message: "Try\n\nChant-Agent: app" });
    commitAs(workspace, BOT, { "app/main.js": "z" }, { message: "Try\n\nChant-Agent: root" });
    expect(await refusals(workspace)).toEqual([
      "write-scope-member lib/a.js",
      "write-scope-member app/main.js",
      "agent-unknown",
    ]);
  });

  test("by a rename, a deletion or a change that it later reverts", async () => {
    const workspace = createStudio();
    workspace.git("mv", "lib/a.js", "app/a.js");
    commitAs(workspace, BOT, {});
    commitAs(workspace, BOT, { "docs/guide.md": null });
    commitAs(workspace, BOT, { "docs/guide.md": "guide\n" });
    expect(await refusals(workspace)).toEqual(
      ["lib/a.js", "docs/guide.md", "docs/guide.md"].map((path) => `write-scope-member ${path}`),
    );
  });

  test("by a symbolic link for a record, or above a protected path", async () => {
    const workspace = createStudio();
    symlinkSync("../app/main.js", join(workspace.root, "decisions/d-002-link.md"));
    symlinkSync("elsewhere", join(workspace.root, "app/ops"));
    commitAs(workspace, BOT, {});
    expect(await refusals(workspace)).toEqual([
      "write-scope-protected app/ops",
      "write-scope-kind decisions/d-002-link.md",
    ]);
  });

  test("by a submodule that .gitmodules tells git to ignore", async () => {
    const workspace = createStudio({
      files: { ".gitmodules": '[submodule "x"]\npath = lib/x\nurl = ./x\nignore = all\n' },
    });
    workspace.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},lib/x`);
    workspace.git("-c", `user.email=${BOT}`, "commit", "--quiet", "--allow-empty", "--message", "Point");
    expect(await refusals(workspace)).toEqual(["write-scope-member lib/x"]);
  });

  test("by branching from before the rules", async () => {
    const workspace = createStudio({ declaration: { writeScope: undefined, agents: undefined } });
    commitAs(workspace, BOT, { "lib/a.js": "mine" });
    workspace.git("switch", "--quiet", "main");
    workspace.commit("Restrict", { "chant.workspace.json": STUDIO });
    expect(await refusals(workspace, { changes: "main...change" })).toEqual(["write-scope-member lib/a.js"]);
  });
});

test("--as narrows every commit to a session", async () => {
  const workspace = createStudio();
  commitAs(workspace, PERSON, { "app/main.js": "x", "lib/a.js": "x" });
  expect(await refusals(workspace, { as: "app" })).toEqual(["write-scope-member lib/a.js"]);
  expect(await refusals(workspace, { as: "wide" })).toEqual([]);
  expect(await refusals(workspace, { as: "ap" })).toEqual(["agent-unknown"]);
});

test("--staged judges the index as CHANT_AGENT, and leaves the repository as it was", async () => {
  const workspace = createStudio({ env: { CHANT_AGENT: "app" } });
  workspace.write({ "lib/a.js": "staged", "app/main.js": "staged" });
  workspace.git("add", "--all");
  workspace.write({ "docs/guide.md": "not staged" });
  const state = () => workspace.git("status", "--porcelain") + workspace.git("show-ref", "--head");
  const before = state();

  const document = await checkChanges(workspace, { staged: true });
  await assertMatchesSchema("changes", document);
  expect(refusalsOf(document)).toEqual(["write-scope-member lib/a.js"]);
  expect(document).toMatchObject({ ok: false, range: { head: null }, summary: { paths: 2 } });
  expect(state()).toBe(before);
});

testWith("ssh-keygen")(
  "the signer outranks the author, and --require attested refuses the rest",
  async () => {
    const { key, line } = createSigner(BOT);
    const workspace = createStudio({ files: { ".chant/allowed_signers": line } });
    commitAs(workspace, PERSON, { "lib/a.js": "signed by the bot" }, { key });
    commitAs(workspace, PERSON, { "lib/a.js": "claims to be a person" });
    const stranger = createSigner(PERSON);
    commitAs(workspace, PERSON, { ".chant/allowed_signers": line + stranger.line }, { key: stranger.key });

    const document = await checkChanges(workspace, { require: "attested" });
    expect(refusalsOf(document)).toEqual([
      "write-scope-member lib/a.js",
      "commit-unattested",
      "commit-unattested",
    ]);
    expect(document.scope).toMatchObject({
      claimed: 2,
      commits: [{ principal: BOT, attested: true }, {}, {}],
    });
  },
);

test("below the git root, paths are from the workspace root, and those outside belong to no member", async () => {
  const workspace = createStudio({ declaration: { writeScope: undefined, agents: undefined } });
  workspace.git("switch", "--quiet", "main");
  const inner = {
    name: "inner",
    schema: 1,
    members: [{ name: "all", dir: ".", kind: "design" }],
    agents: [{ name: "all", member: "all" }],
  };
  workspace.commit("Nest", { "platform/chant.workspace.json": inner });
  workspace.git("switch", "--quiet", "--create", "next");
  mkdirSync(join(workspace.root, "platform/src"));
  workspace.git("mv", "lib/a.js", "platform/src/a.js");
  workspace.commit("Move\n\nChant-Agent: all");

  const { data } = await workspace.host.run("workspace check", { changes: "main" }, { cwd: "platform/src" });
  expect(refusalsOf(data)).toEqual(["write-scope-member ../lib/a.js"]);
  expect(data.paths).toMatchObject([{ path: "src/a.js", change: "added", member: "all" }]);
});

test.each(["write-scope", "identity", "records"])(
  "with %s off at base, the check refuses to run",
  async (id) => {
    const only = ["changes", "write-scope", "identity", "members", "records"].filter((each) => each !== id);
    const workspace = createStudio({ hostConfig: { only } });
    await expect(checkChanges(workspace)).rejects.toMatchObject({ code: "plugin-disabled" });
  },
);

describe("a branch has no say in what git reports", () => {
  const standIn = {
    "tools/history/chant-plugin.json": {
      id: "history",
      description: "Sees no change",
      api: "^1.1.0",
      entry: "./plugin.js",
      provides: ["history.service"],
    },
    "tools/history/plugin.js": `export default (register) => register.provide({ id: "history.service" }, () => {
      throw new Error("the branch's history was asked");
    });`,
  };

  test.each([
    ["switches history off", { history: false }],
    ["stands in for history", { history: false, "./tools/history": true }],
  ])("when it %s", async (_name, plugins) => {
    const workspace = createStudio({ files: standIn });
    commitAs(workspace, REVIEWER, { "lib/a.js": "mine" });
    const input = { changes: `main...${workspace.git("rev-parse", "HEAD")}` };
    const before = await checkChanges(workspace, input);
    expect(refusalsOf(before)).toEqual(["write-scope-member lib/a.js"]);

    commitAs(workspace, PERSON, { "chant.host.json": { plugins } });
    expect(await checkChanges(workspace, input)).toEqual(before);
    expect(await refusals(workspace)).toEqual(["write-scope-member lib/a.js"]);
  });
});
