import { describe, expect, test } from "@jest/globals";
import { hasProgram } from "../../../../test/support/project.ts";
import { ASK, PLAN, signedWorkspace } from "./signed-support.ts";

const STAMP = 'shell("echo $$ >> stamp.txt")';

async function approved(steps, files) {
  const workspace = signedWorkspace(steps, files);
  await workspace.run();
  await workspace.approve();
  return workspace;
}

(hasProgram("ssh-keygen") ? describe : describe.skip)("a signed approval (needs ssh-keygen)", () => {
  test("outlasts the log of --events", async () => {
    const workspace = signedWorkspace(ASK);
    expect((await workspace.run(" --events events.jsonl")).gate.planDigest).toBe(PLAN);
    await workspace.approve();
    expect((await workspace.run(" --events events.jsonl")).status).toBe("ok");

    workspace.write({ "events.jsonl": `${workspace.read("events.jsonl")}echo more\n` });
    expect((await workspace.run()).stderr).toContain("covers the uncommitted events.jsonl");
  });

  test.each([
    ["a new file", {}],
    ["a committed file", { "stamp.txt": "" }],
  ])("outlasts %s that steps write before and between gates", async (_name, files) => {
    const workspace = await approved(`${STAMP}, ${ASK}, ${STAMP}, gate("prod")`, files);
    expect((await workspace.run()).gate.name).toBe("prod");
    await workspace.approve("prod");
    expect((await workspace.run()).status).toBe("ok");
  });

  test.each([
    ["a new file", {}],
    ["a committed file", { "stamp.txt": "" }],
  ])("that was given back does not cover %s that was saved while the deploy ran", async (_name, files) => {
    const workspace = await approved(`${ASK}, ${STAMP}, shell("false")`, files);
    for (const round of ["first", "second"]) {
      expect([round, (await workspace.run()).status]).toEqual([round, "fail"]);
      expect((await workspace.run()).stderr).toContain("changed since that approval: stamp.txt\n");
      await workspace.approve();
    }
  });

  test.each([
    ["of a file that a run wrote", STAMP, "stamp.txt"],
    ["that the run then moves", 'shell("test ! -e new.txt || mv new.txt moved.txt")', "new.txt"],
  ])("does not cover an edit %s, and the run names it", async (_name, step, path) => {
    const workspace = await approved(`${step}, ${ASK}`);
    workspace.write({ [path]: "edited" });
    expect(await workspace.run()).toMatchObject({
      status: "gated",
      stderr: expect.stringContaining(`changed since that approval: ${path}`),
    });
    expect((await workspace.run()).gate.planDigest).not.toBe(PLAN);
    await workspace.approve();
    expect((await workspace.run()).status).toBe("ok");
  });

  test.each([
    ["before the gate", `shell("sh once.sh"), ${ASK}`],
    ["during the last release", `${ASK}, shell("sh once.sh")`],
  ])("of the bare plan does not cover a committed file that changed once, %s", async (_name, steps) => {
    const workspace = signedWorkspace(steps, { "once.sh": "echo edited > deploy.sh", "deploy.sh": "" });
    expect((await workspace.run()).gate.planDigest === PLAN).toBe(steps.startsWith(ASK));
    await workspace.approve();
    expect((await workspace.run()).status).toBe("ok");
    expect((await workspace.run()).stderr).toContain("covers the uncommitted deploy.sh\n");
  });

  test("in CI outlasts a committed file that each fresh checkout rewrites", async () => {
    const workspace = signedWorkspace(`${STAMP}, ${ASK}`, { "stamp.txt": "" });
    expect((await workspace.chant("run go --json", { env: { CI: "true" } })).json().gate.planDigest).toBe(
      PLAN,
    );
  });

  test("does not cover what a script wrote while it was edited", async () => {
    const workspace = signedWorkspace(`shell("sh build.sh"), ${ASK}`, { "build.sh": "" });
    workspace.write({ "build.sh": "touch extra" });
    await workspace.run();
    workspace.write({ "build.sh": "" });
    expect((await workspace.run()).stderr).toContain("covers the uncommitted extra\n");
  });
});
