import { expect, test } from "@jest/globals";
import { assertMatchesSchema } from "chant-host/testing";
import { entry, workspaceWith } from "./support.ts";

async function generate(workspace, input = {}) {
  const { data, exitCode } = await workspace.host.run("workspace generate", input);
  await assertMatchesSchema("generate", data);
  return { ...data, exitCode };
}

test("it rewrites files, each after its sources", async () => {
  const copy = entry({ path: "copy.txt", generator: "cp out.txt copy.txt", sources: ["app/out.txt"] });
  const workspace = workspaceWith("echo new > out.txt", { generated: [copy, entry()] });
  expect((await generate(workspace, { dryRun: true })).runs).toMatchObject([
    { status: "planned" },
    { status: "planned" },
  ]);
  expect(workspace.exists("app/copy.txt")).toBe(false);

  expect((await generate(workspace)).runs).toMatchObject([
    { status: "rewritten", changed: ["app/out.txt"], backup: null },
    { status: "rewritten", changed: ["app/copy.txt"], backup: null },
  ]);
  expect(workspace.read("app/copy.txt")).toBe("new\n");
  expect((await generate(workspace)).runs).toMatchObject([{ status: "unchanged" }, { status: "unchanged" }]);
});

test("an edit by hand is backed up, and a hand-written file is left alone", async () => {
  const workspace = workspaceWith("echo new | tee out.txt > own.txt", {
    generated: [entry(), entry({ path: "own.txt", handWritten: { because: "we trim it" } })],
    files: { "app/own.txt": "trimmed" },
  });
  workspace.write({ "app/out.txt": "mine" });
  const [run] = (await generate(workspace)).runs;
  expect(workspace.read(`${run.backup}/before/app/out.txt`)).toBe("mine");
  expect([workspace.read("app/out.txt"), workspace.read("app/own.txt")]).toEqual(["new\n", "trimmed"]);
});

test("a generator that fails half way changes nothing", async () => {
  const workspace = workspaceWith("echo half > out.txt; echo sorry; exit 2");
  expect(await generate(workspace)).toMatchObject({
    exitCode: 1,
    runs: [{ status: "failed", error: "it exited with 2\nsorry" }],
  });
  expect(workspace.git("status", "--porcelain")).toBe("");
  await expect(generate(workspace, { member: ["app,nope"] })).rejects.toThrow('no member "nope"');
});
