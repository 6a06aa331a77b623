import { readFileSync, renameSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { addRemote, cloneOf } from "../../../../test/support/ledger.ts";
import { hasProgram } from "../../../../test/support/project.ts";
import { ASK, declaring, opOf, PLAN, signedWorkspace, SIGNERS, withActions } from "./signed-support.ts";

const DEPLOY = 'shell("sh deploy.sh")';
const QUORUM = 'gate("vote", { approval: { quorum: { count: 2 } } })';
const push = (workspace) => workspace.git("push", "--quiet", "origin", "main");

/** Its base is the local main, since a push sets no origin/HEAD. */
function start(steps = `${ASK}, ${DEPLOY}`) {
  const workspace = signedWorkspace(steps, { "deploy.sh": "touch deployed" });
  const remote = addRemote(workspace);
  return { ...workspace, remote, clone: () => withActions(cloneOf(remote), workspace.key) };
}

async function approveAndRun(workspace) {
  await workspace.run();
  await workspace.approve();
  return workspace.run();
}

(hasProgram("ssh-keygen") ? describe : describe.skip)("the remote's rules (needs ssh-keygen)", () => {
  test.each([
    ["a step", opOf(`${ASK}, shell("touch deployed other")`)],
    ["a script", { "deploy.sh": "touch deployed other" }],
  ])("an unpushed change of %s takes an approval of its own", async (_name, files) => {
    const workspace = start();
    await workspace.run();
    await workspace.approve();
    workspace.commit("Change", files);
    expect([(await workspace.run()).status, workspace.exists("deployed")]).toEqual(["gated", false]);
    await workspace.approve();
    expect((await workspace.run()).status).toBe("ok");
  });

  const unsigned = { "chant.workspace.json": declaring({}) };
  test.each([
    ["a signed gate", ASK, opOf(DEPLOY)],
    ["a quorum", QUORUM, opOf(DEPLOY)],
    ["a gate and its rule", ASK, { ...opOf(DEPLOY), ...unsigned }],
  ])("%s can be deleted only by a push", async (_name, gate, files) => {
    const workspace = start(`${gate}, ${DEPLOY}`);
    workspace.commit("Delete", files);
    expect((await workspace.run()).error).toMatchObject({
      code: "op-invalid",
      remedy: expect.stringContaining("git push origin main"),
    });
    push(workspace);
    expect((await approveAndRun(workspace)).status).toBe("ok");
  });

  test("a gate that only an unpushed commit makes unsigned stays shut", async () => {
    const workspace = start();
    workspace.commit("Unsign", unsigned);
    expect((await approveAndRun(workspace)).stderr).toMatch(/git push origin main[^]*a signed gate there/);
    expect(workspace.exists("deployed")).toBe(false);
  });

  test("a key that the remote has dropped opens nothing, online or off", async () => {
    const workspace = start();
    const stale = workspace.clone();
    workspace.commit("Revoke", { [SIGNERS]: "" });
    push(workspace);
    const base = stale.git("rev-parse", "origin/main");
    expect((await approveAndRun(stale)).stderr).toMatch(/git fetch origin[^]*gate-rules-differ/);
    renameSync(workspace.remote, `${workspace.remote}-down`);
    await stale.approve();
    expect((await stale.run()).stderr).toContain("gate-rules-differ");
    expect([stale.exists("deployed"), stale.git("rev-parse", "origin/main")]).toEqual([false, base]);
  });

  test("approve and status don't call a gate open that the remote keeps shut", async () => {
    const workspace = start();
    const stale = workspace.clone();
    await stale.run();
    workspace.commit("Revoke", { [SIGNERS]: "" });
    push(workspace);
    const { stdout, stderr } = await stale.approve();
    expect(stdout).toContain("has 0 approvals, and needs 1");
    expect(stderr).toMatch(/main on origin[^]*shut[^]*git fetch origin/);
    const { gates } = (await stale.chant("workspace status local --json")).json();
    expect(gates).toMatchObject([{ state: "pending", approvals: [] }]);
  });

  test.each(["base", "the remote"])(
    "approve and status go by a quorum that %s has raised since",
    async (where) => {
      const workspace = start(`${QUORUM.replace("2", "1")}, ${DEPLOY}`);
      const ours = where === "base" ? workspace : workspace.clone();
      await ours.run();
      workspace.commit("Raise", opOf(`${QUORUM}, ${DEPLOY}`));
      push(workspace);
      expect((await ours.approve("vote")).stdout).toContain("has 1 approval, and needs 2");
      const { gates } = (await ours.chant("workspace status local --json")).json();
      expect(gates).toMatchObject([{ state: "pending", needed: 2 }]);
      await ours.chant("approve go vote --actor omar");
      expect((await ours.run()).status).toBe("ok");
    },
  );

  test("a gate that the remote has added binds a clone that has not pulled", async () => {
    const workspace = start(DEPLOY);
    workspace.commit("Another Op", { "other.op.ts": opOf(ASK)["go.op.ts"].replace('"go"', '"other"') });
    push(workspace);
    const stale = workspace.clone();
    workspace.commit("Gate", opOf(`${ASK}, ${DEPLOY}`));
    push(workspace);
    expect((await stale.run()).error.code).toBe("op-invalid");
  });

  test("a base that is behind in other files ships the plan as it is", async () => {
    const workspace = start();
    const stale = workspace.clone();
    workspace.commit("More", { "README.md": "Hello" });
    push(workspace);
    expect((await stale.run()).gate.planDigest).toBe(PLAN);
    expect((await approveAndRun(stale)).status).toBe("ok");
  });

  test.each([
    ["is down", ({ remote }) => renameSync(remote, `${remote}-down`)],
    ["has no branch", ({ git, remote }) => git("--git-dir", remote, "update-ref", "-d", "refs/heads/main")],
  ])("a run ships from its own main while the remote %s", async (_name, change) => {
    const workspace = start();
    workspace.commit("More", { "README.md": "Hello" });
    change(workspace);
    expect((await approveAndRun(workspace)).status).toBe("ok");
  });

  test("with no such gate anywhere, the remote is not asked for its branch", async () => {
    const workspace = start(DEPLOY);
    const env = { GIT_TRACE: `${workspace.remote}/trace` };
    expect((await workspace.chant("run go", { env })).exitCode).toBe(0);
    const trace = readFileSync(env.GIT_TRACE, "utf8");
    expect([trace.includes("git push"), trace.includes("--symref")]).toEqual([true, false]);
  });
});
