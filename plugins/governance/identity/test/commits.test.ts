import { createHash } from "node:crypto";
import { expect } from "@jest/globals";
import { identityService } from "chant-host/contracts/identity";
import { assertMatchesSchema, createTestWorkspace } from "chant-host/testing";
import { addRemote, cloneOf } from "../../../../test/support/ledger.ts";
import { testWith } from "../../../../test/support/project.ts";
import { makeKey, signedCommit } from "../../../../test/support/signing.ts";

const test = testWith("ssh-keygen");
const SIGNERS = ".chant/allowed_signers";
const TRUST = ".chant/trust.json";

function start() {
  const [ines, omar] = [makeKey(), makeKey()];
  const files = {
    [SIGNERS]: ines.line("ines") + omar.line("omar"),
    [TRUST]: { schema: 1, roles: { admin: ["ines"] } },
  };
  const workspace = createTestWorkspace({ git: true, files });
  const run = async (command, input = {}) => (await workspace.host.run(`workspace ${command}`, input)).data;
  const trust = async () => (await workspace.host.resolve(identityService)).trust();
  return {
    workspace,
    ines,
    omar,
    run,
    trust,
    branch: (name = "topic") => workspace.git("switch", "--quiet", "--create", name),
    failures: async (input) => (await run("verify", input)).failures.map(({ code }) => code),
    levels: async (...commits) => {
      const atBase = await trust();
      return [...(await atBase.attest(commits)).values()].map(({ level }) => level);
    },
  };
}

test("verify gives each commit's level, and --require holds them to it", async () => {
  const { workspace, omar, run, branch, failures } = start();
  branch();
  signedCommit(workspace, omar, "Café", { a: "1" });
  signedCommit(workspace, makeKey(), "A stranger's");
  workspace.commit("Unsigned");
  const data = await run("verify");
  await assertMatchesSchema("verify", data);
  expect(data).toMatchObject({
    ok: true,
    commits: [{ subject: "Café", principal: "omar" }, { level: "unattested" }, { level: "unattested" }],
  });
  expect(await failures({ require: "attested" })).toEqual(["commit-unattested", "commit-unattested"]);
  expect(await failures({ require: "attested", head: "HEAD~2" })).toEqual([]);
});

test("only an admin at base may change a trust file", async () => {
  const { workspace, ines, omar, branch, failures } = start();
  branch();
  signedCommit(workspace, ines, "Grant", { [TRUST]: { schema: 1, roles: { admin: ["ines", "omar"] } } });
  expect(await failures()).toEqual([]);
  signedCommit(workspace, omar, "Take over", { [TRUST]: { schema: 1, roles: { admin: ["omar"] } } });
  expect(await failures()).toEqual(["trust-change-unauthorised"]);
});

test("a merge may take base's trust file, and may not bring back an older one", async () => {
  const { workspace, branch, failures } = start();
  branch("old");
  workspace.commit("Work", { a: "1" });
  workspace.git("switch", "--quiet", "main");
  workspace.commit("Revoke", { [TRUST]: { schema: 1, roles: { admin: ["omar"] } } });
  workspace.git("switch", "--quiet", "old");
  workspace.git("merge", "--quiet", "--no-edit", "main");
  expect(await failures()).toEqual([]);
  workspace.git("reset", "--quiet", "--hard", "HEAD^");
  workspace.git("merge", "--quiet", "--no-edit", "--strategy=ours", "main");
  expect(await failures()).toEqual(["trust-change-unauthorised"]);
});

test("a rotation needs the old threshold, and each commit is judged by the set of its time", async () => {
  const { workspace, ines, omar, run, branch, failures, levels } = start();
  const [before, lena] = [signedCommit(workspace, omar, "While listed"), makeKey()];
  const early = signedCommit(workspace, lena, "Before being listed");
  branch();
  signedCommit(workspace, ines, "Swap Omar for Lena", { [SIGNERS]: ines.line("ines") + lena.line("lena") });
  expect(await failures()).toEqual(["signers-rotation-invalid"]);

  await expect(run("signers rotate", { threshold: "3" })).rejects.toMatchObject({
    code: "signers-rotation-invalid",
  });
  await assertMatchesSchema("signers-rotation", await run("signers rotate", { threshold: "2" }));
  await expect(run("signers sign", { key: lena.file })).rejects.toThrow("does not list its key");
  await run("signers sign", { key: omar.file });
  signedCommit(workspace, ines, "Rotate");
  expect(await failures()).toEqual([]);
  workspace.git("switch", "--quiet", "main");
  workspace.git("merge", "--quiet", "--no-ff", "--no-edit", "topic");

  const later = [omar, lena].map((key) => signedCommit(workspace, key, "After"));
  expect(await levels(before, early, ...later)).toEqual(["attested", "unattested", "unattested", "attested"]);
  const signers = await run("signers");
  await assertMatchesSchema("signers", signers);
  expect(signers).toMatchObject({ version: 2, threshold: 2, problems: [] });

  workspace.write({ [SIGNERS]: ines.line("ines") });
  await run("signers rotate", { threshold: "1" });
  await run("signers sign", { key: ines.file });
  expect(await run("signers sign", { key: ines.file })).toMatchObject({ signed: 1, needed: 2 });
  branch("short");
  signedCommit(workspace, ines, "Rotate with one signature");
  expect(await failures()).toEqual(["signers-rotation-invalid"]);
  await run("signers sign", { key: lena.file });
  signedCommit(workspace, ines, "Add the second");
  expect(await failures()).toEqual([]);
});

test("one bad step leaves every commit unattested, until the file starts again", async () => {
  const { workspace, ines, run, levels } = start();
  const good = signedCommit(workspace, ines, "Good");
  workspace.commit("Comment", { [SIGNERS]: `# a note\n${ines.line("ines")}` });
  expect(await levels(good)).toEqual(["unattested"]);
  expect((await run("signers")).problems).toEqual([expect.stringContaining("broken at")]);
  workspace.commit("Delete", { [SIGNERS]: null });
  workspace.commit("Restart", { [SIGNERS]: ines.line("ines") });
  expect(await levels(signedCommit(workspace, ines, "Again"))).toEqual(["attested"]);
});

test("a file's provenance is that of its last commit, adopted or not", async () => {
  const { workspace, ines, trust } = start();
  const old = workspace.commit("Old", { "d/설정.md": "1" });
  const signed = signedCommit(workspace, ines, "New", {
    "d/b": "1",
    "d/c": "1",
    [TRUST]: { schema: 1, adopted: [{ to: old }] },
  });
  workspace.write({ "d/c": "edited" });
  const atBase = await trust();
  expect([...(await atBase.provenance(["d/설정.md", "d/b", "d/c"])).values()]).toMatchObject([
    { level: "adopted", commit: old },
    { level: "attested", commit: signed, principal: "ines" },
    { level: "unattested", commit: null },
  ]);
});

test("attesting many commits starts no more git processes than attesting one", async () => {
  const { workspace, ines, branch } = start();
  branch();
  const processes = async () => {
    workspace.write({ ".git/trace": "" });
    await workspace.chant("workspace verify", { env: { GIT_TRACE: `${workspace.root}/.git/trace` } });
    return workspace.read(".git/trace").match(/built-in: git/g).length;
  };
  signedCommit(workspace, ines, "First");
  const forOne = await processes();
  for (let more = 0; more < 8; more += 1) signedCommit(workspace, ines, "More");
  expect(await processes()).toBe(forOne);
});

test("a rotation's hash covers a byte order mark, and not the line endings of a checkout", async () => {
  const { workspace, ines, run, branch, failures } = start();
  const text = `\uFEFF${ines.line("ines")}`;
  branch();
  workspace.git("config", "core.autocrlf", "true");
  workspace.write({ [SIGNERS]: text.replaceAll("\n", "\r\n") });
  await run("signers rotate");
  await run("signers sign", { key: ines.file });
  signedCommit(workspace, ines, "Rotate");
  expect(await failures()).toEqual([]);

  workspace.write({ [SIGNERS]: ines.line("ines") });
  const { previous } = await run("signers rotate", { base: "HEAD" });
  expect(previous).toBe(`sha256:${createHash("sha256").update(text).digest("hex")}`);
});

test("a detached checkout is verified against origin/main, and a shallow one never passes as empty", async () => {
  const { workspace, branch } = start();
  const remote = addRemote(workspace);
  branch();
  workspace.commit("Take over", { [TRUST]: { schema: 1 } });
  workspace.commit("Hide it");
  workspace.git("push", "--quiet", "origin", "topic");
  const verifyIn = (...flags) => {
    const clone = cloneOf(`file://${remote}`, {}, "--branch=topic", "--no-single-branch", ...flags);
    clone.git("switch", "--quiet", "--detach");
    clone.git("remote", "set-head", "origin", "--delete");
    return clone.host.run("workspace verify");
  };
  expect((await verifyIn()).data).toMatchObject({
    base: { from: "origin/main" },
    failures: [{ code: "trust-change-unauthorised" }],
  });
  await expect(verifyIn("--depth=1")).rejects.toThrow("shallow");
});
