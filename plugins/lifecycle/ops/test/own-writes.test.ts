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

  test("fits in CI too if the steps write the same there", async () => {
    const workspace = await approved(`shell("echo same > out.txt"), ${ASK}`);
    workspace.write({ "out.txt": null });
    expect((await workspace.chant("run go --json", { env: { CI: "true" } })).json().status).toBe("ok");
  });

  test.each([
    ["a new file", {}],
    ["a committed file", { "stamp.txt": "" }],
  ])("does not cover %s that changes while the steps run, and the run names it", async (_name, files) => {
    const workspace = await approved(`${STAMP}, ${ASK}`, files);
    const { stderr, exitCode } = await workspace.chant("run go", { env: { CI: "true" } });
    expect(exitCode).toBe(3);
    expect(stderr).toContain("changed since that approval: stamp.txt\n");
    expect(stderr).toContain("have git ignore what the steps write");
  });

  test("that was given back does not cover a file that was saved while the deploy ran", async () => {
    const workspace = await approved(`${ASK}, ${STAMP}, shell("false")`);
    expect((await workspace.run()).status).toBe("fail");
    expect((await workspace.run()).stderr).toContain("changed since that approval: stamp.txt\n");
  });

  test("outlasts what the steps write where git ignores it", async () => {
    const workspace = await approved(`${STAMP}, ${ASK}`, { ".gitignore": "stamp.txt" });
    expect((await workspace.run()).status).toBe("ok");
  });
});
