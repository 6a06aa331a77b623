import { describe, expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { failureOf, pluginFiles, workspaceWith } from "../../test/support/plugins.ts";

const GUARD = { taps: [{ hook: "host.write-guard" }] };
const VETO =
  'register.tap(api.writeGuardHook, ({ action, rules }) => ({ code: "frozen", message: action + " by " + rules.source }));';
const ALLOW = "register.tap(api.writeGuardHook, () => undefined);";
const add = (workspace, options) =>
  workspace.host.run("workspace member add", { name: "new", dir: ".", kind: "design" }, options);

function guarded(body = VETO) {
  const workspace = workspaceWith({ guard: [GUARD, body] }, { git: true });
  workspace.git("switch", "--quiet", "--create", "topic");
  return workspace;
}

describe("a governed write takes its guards from base", () => {
  test.each([
    ["changes nothing", {}],
    ["switches the guard off", { "chant.host.json": { plugins: { "./tools/guard": false } } }],
    ["breaks the host config", { "chant.host.json": "{" }],
    ["rewrites the guard", pluginFiles("guard", GUARD, ALLOW)],
    ["deletes the guard", { tools: null }],
    [
      "pins another reader",
      {
        "chant.workspace.json": {
          name: "a",
          schema: 1,
          members: [],
          pins: [{ package: "chant-host", version: "9.0.0" }],
        },
      },
    ],
  ])("when the branch %s", async (_name, files) => {
    const workspace = guarded();
    workspace.commit("Try", files);
    const before = workspace.read("chant.workspace.json");
    expect(await failureOf(add(workspace))).toMatchObject({ code: "frozen", message: "member add by base" });
    expect(workspace.read("chant.workspace.json")).toBe(before);
  });

  test("a declaration that is new on the branch is governed by the one that encloses it", async () => {
    const workspace = guarded();
    workspace.write({ "web/chant.workspace.json": { name: "inner", schema: 1, members: [] } });
    expect((await failureOf(add(workspace, { cwd: "web" }))).code).toBe("frozen");
  });

  test("a switch binds once it is merged", async () => {
    const workspace = guarded();
    workspace.commit("Lift the freeze", { "chant.host.json": {} });
    workspace.git("branch", "--force", "main");
    expect((await add(workspace)).data.changed).toBe(true);
  });

  test("a guard's crash writes nothing", async () => {
    const workspace = guarded('register.tap(api.writeGuardHook, () => { throw new Error("boom"); });');
    expect((await failureOf(add(workspace))).code).toBe("plugin-failed");
    expect(workspace.git("status", "--porcelain")).toBe("");
  });

  test("a detached checkout uses origin/main, and refuses without it", async () => {
    const workspace = guarded();
    workspace.git("switch", "--quiet", "--detach");
    workspace.git("branch", "--delete", "main");
    expect(await failureOf(add(workspace))).toMatchObject({
      code: "base-unusable",
      remedy: expect.stringContaining("git fetch"),
    });
    workspace.git("update-ref", "refs/remotes/origin/main", "HEAD");
    expect((await failureOf(add(workspace))).code).toBe("frozen");
  });

  test("a clone of one branch refuses until it has the default one, whatever that is called", async () => {
    const origin = guarded();
    origin.commit("Drop the guard", { "chant.host.json": {} });
    origin.git("switch", "--quiet", "main");
    origin.git("branch", "--move", "trunk");
    const clone = createTestWorkspace({ declaration: null });
    clone.git("clone", "--quiet", "--single-branch", "--branch=topic", origin.root, ".");
    expect((await failureOf(add(clone))).code).toBe("base-unusable");

    clone.git("fetch", "--quiet", "origin", "+refs/heads/trunk:refs/remotes/origin/trunk");
    clone.git("remote", "set-head", "origin", "trunk");
    expect((await failureOf(add(clone))).code).toBe("frozen");
  });

  test.each([
    ["declaration", { "chant.workspace.json": "{" }],
    ["host config", { "chant.host.json": { plugins: { "absent-package": true } } }],
  ])("a broken %s at base fails closed", async (_name, files) => {
    const workspace = createTestWorkspace({ files, git: true });
    workspace.write({
      "chant.workspace.json": { name: "a", schema: 1, members: [] },
      "chant.host.json": null,
    });
    expect((await failureOf(add(workspace))).code).toBe("base-unusable");
  });

  test("a new repository, or none, goes by the working tree", async () => {
    const workspace = workspaceWith({ guard: [GUARD, VETO] });
    expect((await failureOf(add(workspace))).message).toBe("member add by working-tree");
    workspace.git("init", "--quiet");
    expect((await failureOf(add(workspace))).message).toBe("member add by working-tree");
  });
});
