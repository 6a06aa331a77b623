import { expect, test } from "@jest/globals";
import { historyService } from "chant-host/contracts/history";
import { gitService } from "chant-host/plugin";
import { createTestWorkspace } from "chant-host/testing";

const ODD = ':(top)é "x"\n.txt';
const workspace = createTestWorkspace({ git: true, files: { "old.txt": "kept as it is\n" } });
const start = workspace.git("rev-parse", "HEAD");
workspace.git("switch", "--quiet", "--create", "side");
const side = workspace.commit("Rename", { "old.txt": null, "new.txt": "kept as it is\n" });
workspace.git("switch", "--quiet", "main");
const main = workspace.commit("Add", { [ODD]: "1" });
workspace.git("merge", "--quiet", "--no-edit", "side");
const merge = workspace.git("rev-parse", "HEAD");

const histories = await workspace.host.resolve(historyService);
const history = histories.of((await workspace.host.resolve(gitService)).open());
const listed = (changes) => changes.map(({ status, path }) => `${status} ${path}`);

test("a rename is a deletion and an addition unless it is asked for", async () => {
  expect(listed(await history.diffTrees(start, side))).toEqual(["A new.txt", "D old.txt"]);
  expect(listed(await history.diffTrees(start, side, { renames: true }))).toEqual(["R new.txt"]);
});

test("a path comes as it is written, and is no pattern", async () => {
  expect(listed(await history.diffTrees(start, merge, { paths: [ODD] }))).toEqual([`A ${ODD}`]);
  expect(await history.diffTrees(start, merge, { paths: ["*.txt"] })).toEqual([]);
  const [commit] = await history.log(["%H", "%s"], ["-1", main]);
  expect([commit.fields, listed(commit.changes)]).toEqual([[main, "Add"], [`A ${ODD}`]]);
});

test.each([
  ["none", 0],
  ["separate", 3],
  ["combined", 0],
])("a clean merge has, with merges %s, %i changes", async (merges, count) => {
  expect((await history.changesByCommit([merge], { merges })).get(merge)).toHaveLength(count);
});

test("a walk gives each commit's parents, and leaves out what is excluded", async () => {
  expect([...(await history.walk([merge, `^${main}`], { flags: ["--topo-order"] }))]).toEqual([
    [merge, [main, side]],
    [side, [start]],
  ]);
  expect((await history.walk([])).size).toBe(0);
});

test("three dots start at the merge base", async () => {
  expect(await history.range(`side...${main}`)).toEqual({ start: side, base: start, head: main });
  expect(await history.range("side")).toEqual({ start: side, base: side, head: merge });
  await expect(history.range("--all")).rejects.toMatchObject({ code: "revision-unknown" });
});
