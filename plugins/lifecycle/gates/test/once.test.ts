import { chmodSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { addRemote, BRANCH, cloneOf } from "../../../../test/support/ledger.ts";
import { hasProgram } from "../../../../test/support/project.ts";
import { makeKey } from "../../../../test/support/signing.ts";
import {
  approval,
  gateActions,
  gateWorkspace,
  minutesFromNow,
  OTHER_PLAN,
  pending,
  PLAN,
} from "./support.ts";

const OP = `import { gate, Op, phase, shell } from "@intentius/chant/op";
export default Op({ name: "go", onFailure: [phase("Undo", [shell("touch undone")])],
  phases: [phase("A", [gate("ship"), shell("test ! -f broken && touch deployed")])] });`;

(hasProgram("ssh-keygen") ? describe : describe.skip)(
  "a signed approval is used once (needs ssh-keygen)",
  () => {
    function start() {
      const key = makeKey();
      const workspace = gateWorkspace({
        declaration: { identity: { gates: { ship: {} } } },
        files: { ".chant/allowed_signers": key.line("github:ines"), "go.op.ts": OP, ".gitignore": "broken" },
      });
      const remote = addRemote(workspace);
      const approve = (input = {}) =>
        workspace.approve({ env: "prod", plan: PLAN, sign: key.file, ...input });
      return { workspace, remote, approve, clone: () => gateActions(cloneOf(remote)) };
    }
    const run = async ({ host }) => (await host.run("run", { op: "go" })).data;

    async function approvedOp() {
      const setting = start();
      await run(setting.workspace);
      await setting.approve({ op: "go", env: undefined, plan: undefined });
      return setting;
    }

    test("by one of several clones that reach the gate together", async () => {
      const { approve, clone } = start();
      await approve();
      const gates = await Promise.all([1, 2, 3, 4].map((run) => clone().reach({ runId: `run-${run}` })));
      expect(gates.filter(({ passed }) => passed)).toHaveLength(1);
    });

    test("and is given back to every clone by a run that fails", async () => {
      const { workspace, clone } = await approvedOp();
      workspace.write({ broken: "" });
      expect((await run(workspace)).status).toBe("fail");
      expect([(await run(clone())).status, (await run(clone())).status]).toEqual(["ok", "gated"]);
    });

    test("so removing the remote revives nothing", async () => {
      const { workspace, clone } = await approvedOp();
      expect((await run(clone())).status).toBe("ok");
      workspace.git("remote", "remove", "origin");
      expect([(await run(workspace)).status, workspace.exists("deployed")]).toEqual(["fail", false]);
    });

    test("and not for an edit that was made after it", async () => {
      const { workspace } = await approvedOp();
      workspace.write({ "go.op.ts": OP.replace("touch deployed", "touch deployed more") });
      expect([(await run(workspace)).status, workspace.exists("deployed")]).toEqual(["gated", false]);
    });

    test("so nothing runs for a runner that may fetch and not push", async () => {
      const { remote, clone } = await approvedOp();
      const hook = join(remote, "hooks/pre-receive");
      mkdirSync(join(remote, "hooks"));
      writeFileSync(hook, "#!/bin/sh\nexit 1\n");
      chmodSync(hook, 0o755);
      const runner = clone();
      expect((await run(runner)).phases[0].steps[0].error).toContain("gate-claim-refused");
      expect([runner.exists("deployed"), runner.exists("undone")]).toEqual([false, false]);
      rmSync(hook);
      expect((await run(runner)).status).toBe("ok");
    });

    test.each([
      ["a run that used it", ({ workspace }) => workspace.reach()],
      ["its withdrawal", ({ approve }) => approve({ expire: true, sign: undefined })],
      [
        "a request for another plan",
        async ({ workspace }) => {
          await workspace.reach({ planDigest: OTHER_PLAN });
          await workspace.host.run("ledger push");
        },
      ],
    ])("even if the branch is wound back past %s", async (_name, useUp) => {
      const setting = start();
      await setting.approve();
      const before = setting.workspace.git("rev-parse", BRANCH);
      await useUp(setting);
      setting.workspace.git("push", "--quiet", "--force", "origin", `${before}:refs/heads/${BRANCH}`);
      const newcomer = setting.clone();
      expect((await newcomer.reach({ runId: "later" })).passed).toBe(false);
      expect((await newcomer.status()).gates).toMatchObject([{ state: "pending" }]);
    });

    test("even if a run took it offline and never ended", async () => {
      const { workspace, remote, approve, clone } = start();
      renameSync(remote, `${remote}.away`);
      await approve();
      expect((await workspace.reach()).passed).toBe(true);
      renameSync(`${remote}.away`, remote);
      await workspace.host.run("ledger push");
      expect((await clone().reach({ runId: "later" })).passed).toBe(false);
    });

    test("so a clone that only fetched it can't use it offline", async () => {
      const { remote, approve } = start();
      await approve();
      const runner = gateActions(cloneOf(remote, {}, "--single-branch"));
      runner.git("fetch", "--quiet", "origin", `${BRANCH}:${BRANCH}`);
      renameSync(remote, `${remote}.away`);
      await expect(runner.reach()).rejects.toMatchObject({ code: "ledger-unreachable" });
    });
  },
);

describe("an approval expires", () => {
  const workspace = gateWorkspace();

  test("with its request, which can then no longer be answered", async () => {
    workspace.setLines(pending({ expiresAt: minutesFromNow(-1) }), approval());
    expect((await workspace.status()).gates).toMatchObject([{ state: "expired" }]);
    await expect(workspace.approve()).rejects.toMatchObject({ code: "gate-expired" });
    expect(await workspace.reach()).toMatchObject({
      passed: false,
      ignored: [expect.stringContaining("expired")],
    });
  });

  test.each([
    ["whatever its request claims", [pending({ expiresAt: minutesFromNow(9999) })]],
    ["when it came before any request", []],
  ])("after the gate's timeout, %s", async (_name, lines) => {
    workspace.setLines(...lines, approval());
    expect((await workspace.reach({ timeoutMs: 60_000 })).passed).toBe(false);
    workspace.setLines(...lines, approval());
    expect((await workspace.reach({ timeoutMs: 3_600_000 })).passed).toBe(true);
  });
});
