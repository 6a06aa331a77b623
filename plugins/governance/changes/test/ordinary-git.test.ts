import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { testWith } from "../../../../test/support/project.ts";
import {
  BOT,
  checkChanges,
  commitAs,
  createSigner,
  createStudio,
  refusalsOf,
  STUDIO,
} from "../../../../test/support/studio.ts";

const PERSON = "pat@example.com";
const OUTSIDE = ["write-scope-member lib/a.js"];
const refusals = async (workspace, input = {}) => refusalsOf(await checkChanges(workspace, input));

test("an agent that amends a person's commit is held to its scope, and named", async () => {
  const workspace = createStudio();
  commitAs(workspace, PERSON, { "app/main.js": "theirs" });
  workspace.write({ "lib/a.js": "mine" });
  workspace.git("-c", `user.email=${BOT}`, "commit", "--quiet", "--all", "--amend", "--no-edit");
  expect((await checkChanges(workspace)).scope.findings).toMatchObject([
    { path: "lib/a.js", principal: BOT, agent: "app", message: expect.stringContaining(BOT) },
  ]);
});

test.each([
  "Tidy\n\nChant-Agent: app\n\nCo-authored-by: Kim <kim@example.com>",
  "Squashed commit of the following:\n\ncommit 1\n\n    Tidy\n    \n    Chant-Agent: app",
  "Tidy\n\nChant-Agent: wide\nChant-Agent: app",
  "Tidy\r\n\r\n* chant-agent : app \r\n",
  "Tidy\n\nChant-Agent:\n  app",
])("every session that a message names binds: %j", async (message) => {
  const workspace = createStudio();
  commitAs(workspace, PERSON, { "app/main.js": "x", "lib/a.js": "x" }, { message });
  expect(await refusals(workspace)).toEqual(OUTSIDE);
});

testWith("ssh-keygen")(
  "a signature lifts no limit of the author's, or of the key's other names",
  async () => {
    const [person, bot] = [createSigner("github:pat"), createSigner(`github:app-bot,${BOT}`)];
    const workspace = createStudio({ files: { ".chant/allowed_signers": person.line + bot.line } });
    commitAs(workspace, BOT, { "lib/a.js": "x" }, { key: person.key });
    commitAs(workspace, PERSON, { "lib/a.js": "y" }, { key: bot.key });
    commitAs(workspace, PERSON, { "lib/a.js": "z" }, { key: person.key });
    expect(await refusals(workspace)).toEqual([...OUTSIDE, ...OUTSIDE]);
  },
);

test("a holder of the agent role writes as the session that it names", async () => {
  const roles = { agent: ["factory@example.com"] };
  const workspace = createStudio({ files: { ".chant/trust.json": { schema: 1, roles } } });
  commitAs(
    workspace,
    roles.agent[0],
    { "lib/a.js": "x", "docs/guide.md": "x" },
    { message: "Build\n\nChant-Agent: wide" },
  );
  commitAs(workspace, roles.agent[0], { "app/main.js": "x" });
  expect(await refusals(workspace)).toEqual([
    "write-scope-member docs/guide.md",
    "write-scope-member app/main.js",
  ]);
});

test("a session that base does not declare is refused, even where it declares none", async () => {
  const workspace = createTestWorkspace({ git: true, files: { "extra/a": "" } });
  const added = await workspace.chant("workspace member add extra --dir extra --kind design", {
    env: { CHANT_AGENT: "nobody" },
  });
  expect(added.json().error.code).toBe("agent-unknown");
  workspace.git("switch", "--quiet", "--create", "change");
  workspace.commit("Work\n\nChant-Agent: nobody");
  expect(await refusals(workspace)).toEqual(["agent-unknown"]);
});

test("a tag named after base's branch is refused, and does not empty the range", async () => {
  const workspace = createStudio();
  commitAs(workspace, BOT, { "lib/a.js": "x" });
  workspace.git("tag", "main");
  for (const line of ["check --changes main...HEAD", "affected main...HEAD", "verify --base main"])
    expect((await workspace.chant(`workspace ${line}`)).stderr).toContain("revision-ambiguous");
  expect(await refusals(workspace, { changes: "refs/heads/main...HEAD" })).toEqual(OUTSIDE);
});

test("no setting of the user's changes the verdict", async () => {
  const workspace = createStudio();
  commitAs(workspace, BOT, { "app/café.js": "x" });
  workspace.git("switch", "--quiet", "main");
  commitAs(workspace, PERSON, { "docs/guide.md": "later" });
  workspace.git("switch", "--quiet", "change");
  workspace.git("merge", "--quiet", "--no-commit", "main");
  commitAs(workspace, PERSON, { "lib/a.js": "x" }, { message: "Mérge\n\nChant-Agent: app" });
  const usual = await checkChanges(workspace);
  expect(refusalsOf(usual)).toEqual(OUTSIDE);

  workspace.git("replace", "HEAD", "HEAD^");
  workspace.write({ ".mailmap": `<${PERSON}> <${BOT}>\n` });
  const settings = {
    "color.ui": "always",
    "diff.orderFile": "absent",
    "diff.relative": "true",
    "diff.renames": "copies",
    "format.pretty": "oneline",
    "i18n.logOutputEncoding": "ISO-8859-1",
    "log.diffMerges": "first-parent",
    "log.showSignature": "true",
    "trailer.separators": "=",
  };
  for (const setting of Object.entries(settings)) workspace.git("config", ...setting);
  expect(await checkChanges(workspace)).toEqual(usual);
});

test("another spelling reaches no protected path, member or record", async () => {
  const members = [...STUDIO.members, { name: "root", dir: ".", kind: "design" }];
  const workspace = createStudio({
    declaration: { members, agents: [{ name: "app", members: ["app", "root"], principals: [BOT] }] },
  });
  commitAs(workspace, BOT, {
    "app/Ops/guard/x": "x",
    "LIB/a.js": "x",
    "Decisions/d-001-queue.md": "x",
    "APP/fine.js": "x",
  });
  expect(await refusals(workspace)).toEqual([
    "write-scope-member Decisions/d-001-queue.md",
    "write-scope-member LIB/a.js",
    "write-scope-protected app/Ops/guard/x",
  ]);
});

test("except does not cover a file's mode", async () => {
  const workspace = createStudio();
  chmodSync(join(workspace.root, "app/package.json"), 0o755);
  commitAs(workspace, BOT, {});
  expect(await refusals(workspace)).toEqual(["write-scope-protected app/package.json"]);
});

test.each([
  ["{", "declaration-unparseable"],
  [{ ...STUDIO, memebers: [] }, "declaration-invalid"],
])("a change that leaves the declaration unreadable is refused: %#", async (content, code) => {
  const workspace = createStudio();
  workspace.write({ "chant.workspace.json": content });
  workspace.git("add", "--all");
  await expect(checkChanges(workspace, { staged: true })).rejects.toMatchObject({
    code,
    location: { file: "chant.workspace.json" },
  });
  commitAs(workspace, PERSON, {});
  await expect(checkChanges(workspace)).rejects.toMatchObject({ code });
});

test("with no record kinds, coverage is silent unless a severity is set", async () => {
  const workspace = createTestWorkspace({ git: true });
  workspace.commit("Work", { a: "1" });
  const { stdout } = await workspace.chant("workspace check --changes HEAD~1");
  expect(stdout).not.toContain("covered");
  expect((await checkChanges(workspace, { changes: "HEAD~1", severity: "fail" })).ok).toBe(false);
});

test("git 2.34 judges a range without merges, and is named as too old for one with", async () => {
  const real = execFileSync("sh", ["-c", "command -v git"]).toString().trim();
  const old = `#!/bin/sh\ncase "$*" in *" version") echo "git version 2.34.1";; *remerge*) exit 128;; *) exec ${real} "$@";; esac\n`;
  const workspace = createStudio({ files: { "old/git": old } });
  chmodSync(join(workspace.root, "old/git"), 0o755);
  const check = () =>
    workspace.chant("workspace check --changes main...HEAD", {
      env: { PATH: `${workspace.root}/old:${workspace.env.PATH}` },
    });
  commitAs(workspace, PERSON, {});
  expect((await check()).exitCode).toBe(0);
  workspace.git("switch", "--quiet", "--create", "other", "main");
  workspace.git("merge", "--quiet", "--no-ff", "--no-edit", "change");
  expect((await check()).stderr).toMatch(/git-too-old.*2\.34.*2\.36/);
});

test("under --amend, --staged judges the agent's own part, and the range the whole commit", async () => {
  const workspace = createStudio();
  commitAs(workspace, PERSON, { "lib/a.js": "a person's\n" });
  workspace.git("config", "user.email", BOT);
  const stage = (files) => {
    workspace.write(files);
    workspace.git("add", "--all");
    return refusals(workspace, { staged: true });
  };
  expect(await stage({ "lib/a.js": "the agent's\n" })).toEqual(OUTSIDE);
  expect(await stage({ "lib/a.js": "a person's\n", "app/main.js": "new\n" })).toEqual([]);
  workspace.git("-c", `committer.email=${BOT}`, "commit", "--quiet", "--amend", "--no-edit");
  expect(await refusals(workspace)).toEqual(OUTSIDE);
});
