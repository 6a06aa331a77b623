import { describe, expect, test } from "@jest/globals";
import { BOT, checkChanges, commitAs, createStudio, refusalsOf } from "../../../test/support/studio.ts";

const PERSON = "pat@example.com";
const refusals = async (workspace, input = {}) => refusalsOf(await checkChanges(workspace, input));

describe("a merge answers for what it changed itself", () => {
  function merged(options, files = {}, others = ["main"]) {
    const workspace = createStudio();
    commitAs(workspace, BOT, { "app/main.js": "mine" });
    workspace.git("switch", "--quiet", "--create", "side", "main");
    commitAs(workspace, BOT, { "app/side.js": "mine" });
    workspace.git("switch", "--quiet", "main");
    commitAs(workspace, PERSON, { "lib/a.js": "fixed" });
    workspace.git("switch", "--quiet", "change");
    workspace.git("merge", "--quiet", "--no-commit", ...options, ...others);
    workspace.write(files);
    return workspace;
  }

  test.each([
    ["nothing, when it is honest", [], {}, []],
    ["an edit hidden in it", [], { "docs/guide.md": "mine" }, ["write-scope-member docs/guide.md"]],
    ["a change of main's that it drops", ["--strategy=ours"], {}, ["write-scope-member lib/a.js"]],
  ])("%s", async (_name, options, files, expected) => {
    const workspace = merged(options, files);
    workspace.git("add", "--all");
    expect(await refusals(workspace, { staged: true, as: "app" })).toEqual(expected);
    commitAs(workspace, BOT, {});
    expect(await refusals(workspace)).toEqual(expected);
  });

  test("a conflict that it resolves in the writer's own member", async () => {
    const workspace = createStudio();
    commitAs(workspace, BOT, { "app/main.js": "mine\n" });
    workspace.git("switch", "--quiet", "main");
    commitAs(workspace, PERSON, { "app/main.js": "theirs\n", "lib/a.js": "fixed" });
    workspace.git("switch", "--quiet", "change");
    expect(() => workspace.git("merge", "main")).toThrow();
    commitAs(workspace, BOT, { "app/main.js": "both\n" });
    expect((await checkChanges(workspace)).scope).toMatchObject({
      commits: [{ paths: 1 }, { paths: 1 }],
      findings: [],
    });
  });

  test("with three parents, its difference from each", async () => {
    const workspace = merged(["--strategy=ours"], {}, ["main", "side"]);
    commitAs(workspace, BOT, {});
    expect(await refusals(workspace)).toEqual(["write-scope-member lib/a.js"]);
  });
});

test("an edit that a merge carries into another member is still its writer's", async () => {
  const workspace = createStudio();
  commitAs(workspace, BOT, { "app/main.js": "mine\n" });
  workspace.git("switch", "--quiet", "main");
  workspace.git("mv", "app/main.js", "lib/main.js");
  commitAs(workspace, PERSON, {});
  workspace.git("switch", "--quiet", "change");
  workspace.git("merge", "--quiet", "--no-edit", "main");
  workspace.git("switch", "--quiet", "main");
  commitAs(workspace, PERSON, { "docs/later.md": "later" });

  for (const changes of ["main..change", "main...change"])
    expect(await refusals(workspace, { changes })).toEqual(["write-scope-member lib/main.js"]);
});
