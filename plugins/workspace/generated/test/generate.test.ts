import { expect, test } from "@jest/globals";
import { assertMatchesSchema, createTestWorkspace } from "chant-host/testing";
import { app, entry, runGenerators, workspaceWith } from "./support.ts";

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

test.each([
  ["one run serves all", "for d in a b c; do echo new > ../$d/out.txt; done", 1],
  ["each needs its own", "echo new > out.txt", 3],
])("members that share a command: %s", async (_name, script, runs) => {
  const members = ["a", "b", "c"].map((name) => app([entry({ generator: "sh ../gen.sh" })], name));
  const files = {
    "gen.sh": `echo >> "$RUNS"; ${script}`,
    ".gitignore": "c/out.txt",
    "a/out.txt": "new\n",
    "b/out.txt": "old",
    "c/out.txt": "ignored",
  };
  const elsewhere = createTestWorkspace({ declaration: null });
  const env = { RUNS: `${elsewhere.root}/runs` };
  const workspace = createTestWorkspace({ declaration: { members }, files, env, git: true });
  expect(await runGenerators(workspace)).toMatchObject([
    { ruleId: "WSP101", entity: "b" },
    { ruleId: "WSP101", entity: "c" },
  ]);
  expect([elsewhere.read("runs").length, workspace.read("c/out.txt")]).toEqual([runs, "ignored"]);
  expect((await generate(workspace)).runs).toHaveLength(runs);
  expect(await runGenerators(workspace)).toEqual([]);
});

test("a generator that only prints fails, and its file stays", async () => {
  const workspace = workspaceWith("echo other");
  expect(await runGenerators(workspace)).toMatchObject([
    { severity: "error", message: expect.stringContaining("it wrote no such file") },
  ]);
  expect((await workspace.host.run("workspace generate")).exitCode).toBe(1);
  expect(workspace.read("app/out.txt")).toBe("fresh\n");
});

test("a generator that skips a file which exists is made to write it", async () => {
  const workspace = workspaceWith("test -e out.txt || echo other > out.txt");
  expect(await runGenerators(workspace)).toMatchObject([{ ruleId: "WSP101" }]);
  await workspace.host.run("workspace generate");
  expect(workspace.read("app/out.txt")).toBe("other\n");
});

test("a generator that reads its file and finds it current passes", async () => {
  const workspace = workspaceWith("grep -q fresh out.txt || echo fresh >> out.txt", {
    files: { "app/out.txt": "by hand\nfresh\n" },
  });
  expect(await runGenerators(workspace)).toEqual([]);
  await workspace.host.run("workspace generate");
  expect(workspace.read("app/out.txt")).toBe("by hand\nfresh\n");
});

test("a generator that reads its file and only prints fails", async () => {
  expect(await runGenerators(workspaceWith("sort out.txt"))).toMatchObject([
    { ruleId: "WSP103", message: expect.stringContaining("never writes it") },
  ]);
});

test("a generator that needs its file, and writes it only to change it, passes", async () => {
  const script = 'new=$(tr -d " " < out.txt) || exit; [ "$new" = "$(cat out.txt)" ] || echo "$new" > out.txt';
  expect(await runGenerators(workspaceWith(script))).toEqual([]);
});

test("a generator that writes into a nested workspace fails, and is undone", async () => {
  const workspace = workspaceWith("echo new > out.txt; echo outer > ../inner/file", {
    declaration: { members: [app([entry()]), { name: "inner", dir: "inner", kind: "workspace" }] },
    files: { "inner/chant.workspace.json": { name: "inner", schema: 1, members: [] }, "inner/file": "inner" },
  });
  expect(await runGenerators(workspace)).toMatchObject([
    { ruleId: "WSP103", message: expect.stringContaining('nested workspace "inner"') },
  ]);
  expect((await workspace.host.run("workspace generate")).exitCode).toBe(1);
  expect(workspace.git("status", "--porcelain")).toBe("");
});
