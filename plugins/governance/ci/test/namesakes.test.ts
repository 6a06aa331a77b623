import { expect, test } from "@jest/globals";
import { run, setUp } from "./support.ts";

const green = { branch: "main", phases: { unit: ["test"] }, require: ["unit"] };
const app = { id: 7, slug: "builder" };
const failed = (id, options) => run(id, "test", "failure", options);
const passed = (id, options) => run(id, "test", "success", options);
const again = { attempt: 2 };
const together = (from) => ({ app, from, to: from + 5 });

test.each([
  ["two workflows", [failed(1), passed(2, { suite: 2 })], "fail"],
  ["two workflows, one still running", [run(1, "test", null), passed(2, { suite: 2 })], "undecided"],
  ["two workflows that pass", [passed(1), passed(2, { suite: 2 })], "pass"],
  ["two apps", [failed(1, { app, suite: 2 }), passed(2)], "fail"],
  ["two jobs of a workflow, one after the other", [failed(1), passed(2)], "fail"],
  ["a re-run", [failed(1), passed(2, again)], "pass"],
  ["a re-run that has not ended", [failed(1), run(2, "test", null, again)], "undecided"],
  [
    "a re-run of the other workflow",
    [failed(1), failed(2, { suite: 2 }), passed(3, { suite: 2, ...again })],
    "fail",
  ],
  ["a re-run of both jobs", [failed(1), passed(2), passed(3, again), passed(4, again)], "pass"],
  ["a re-run that lists one of two jobs", [failed(1), passed(2), passed(3, again)], "fail"],
  ["an app's re-run", [failed(1, { app }), passed(2, { app })], "pass"],
  ["an app's two jobs at once", [failed(1, together(0)), passed(2, together(1))], "fail"],
  ["an app's two jobs, one still running", [run(1, "test", null, { app }), passed(2, { app })], "undecided"],
  [
    "an app's re-run of both",
    [failed(1, together(0)), passed(2, together(1)), passed(3, together(10)), passed(4, together(11))],
    "pass",
  ],
  [
    "an app's two re-runs of one",
    [failed(1, together(0)), passed(2, together(1)), passed(3, together(10)), passed(4, together(20))],
    "fail",
  ],
])("jobs of one name: %s", async (_name, runs, verdict) => {
  const { forge, head, remote, tick } = await setUp({ green });
  forge.runs[head] = runs;
  expect((await tick()).commits).toMatchObject([{ verdict }]);
  expect(remote("tag")).toBe(verdict === "pass" ? `ci/green/${head}` : "");
});

test("a namesake that fails later revokes, and status says which it was", async () => {
  const { forge, workspace, head, tick } = await setUp({ green });
  forge.runs[head] = [passed(5, { suite: 2 })];
  await tick();
  forge.runs[head].push(failed(1));
  expect((await tick()).commits).toMatchObject([{ tag: `ci/revoked/${head}` }]);
  expect((await workspace.chant("ci status")).stdout).toMatch(/test +failure \(\S+runs\/1\/job\/1\)/);
});

test("without actions: read nothing goes green, and a failure still shows", async () => {
  const { forge, head, tick } = await setUp({ green });
  forge.mayReadActions = false;
  forge.runs[head] = [failed(1)];
  expect((await tick()).commits).toMatchObject([{ verdict: "fail" }]);
  forge.runs[head] = [passed(1)];
  await expect(tick()).rejects.toMatchObject({ remedy: "Give the token actions: read." });
});
