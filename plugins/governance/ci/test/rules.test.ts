import { expect, test } from "@jest/globals";
import { GREEN, PASSING, run, setUp } from "./support.ts";

const declaring = (green) => ({
  "chant.workspace.json": { name: "shop", schema: 1, members: [], ci: green && { green } },
});
const STRICT = { ...GREEN, require: [...GREEN.require, "docs"] };

test.each([
  ["an older clone", []],
  ["an older shallow clone", ["--depth=1"]],
])("%s judges by the rules at the branch's tip", async (_name, flags) => {
  const { forge, workspace, remote, push, clone, tick } = await setUp();
  const other = clone(...flags);
  const head = workspace.commit("Require docs", declaring(STRICT));
  push();
  for (const sha of [head, other.git("rev-parse", "HEAD")])
    forge.runs[sha] = [...PASSING, run(8, "docs", "failure")];

  expect((await other.host.run("ci status")).data.verdict).toBe("fail");
  for (const dryRun of [true, false])
    expect((await tick({ dryRun }, other)).commits).toMatchObject([{ verdict: "fail" }, { verdict: "fail" }]);
  expect(remote("tag")).toBe("");
});

test("uncommitted rules tag nothing, and status says whose it shows", async () => {
  const { forge, workspace, head, tick } = await setUp({ green: STRICT });
  forge.runs[head] = [...PASSING, run(8, "docs", "failure")];
  workspace.write(declaring(GREEN));
  expect((await tick()).commits).toMatchObject([{ verdict: "fail", tag: null }]);
  expect((await workspace.chant("ci status")).stderr).toContain("the rules of origin/main");
});

test.each([
  ["no rules", undefined],
  ["rules for another branch", { ...GREEN, branch: "trunk" }],
])("a branch with %s is not ticked, though status tries the working tree's", async (_name, green) => {
  const { forge, workspace, push, tick } = await setUp();
  forge.runs[workspace.commit("Change", declaring(green))] = PASSING;
  push();
  workspace.write(declaring(GREEN));
  await expect(tick()).rejects.toMatchObject({ code: "ci-green-undeclared" });
  expect((await workspace.host.run("ci status")).data.verdict).toBe("pass");
});
