import { execFileSync } from "node:child_process";
import { describe, expect, test } from "@jest/globals";
import {
  APP_PACKAGE,
  BOT,
  checkChanges,
  commitAs,
  createStudio,
  refusalsOf,
} from "../../../../test/support/studio.ts";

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

  test.each([
    ["nothing, when it is honest", [], []],
    ["a change that it drops", ["--strategy=ours"], ["write-scope-member lib/a.js"]],
  ])("with three parents, %s", async (_name, options, expected) => {
    const workspace = merged(options, {}, ["main", "side"]);
    commitAs(workspace, BOT, {});
    expect(await refusals(workspace)).toEqual(expected);
  });

  test.each([
    ["keeps the rest of both sides", { name: "renamed" }, []],
    ["drops the other side's change", {}, ["write-scope-protected app/package.json"]],
    ["adds one of its own", { name: "renamed", main: "x" }, ["write-scope-protected app/package.json"]],
  ])("a conflict in an excepted key, where it %s", async (_name, rest, expected) => {
    const workspace = createStudio();
    const manifest = (fields) => ({ "app/package.json": { ...APP_PACKAGE, ...fields } });
    commitAs(workspace, BOT, manifest({ version: "1.1.0" }));
    workspace.git("switch", "--quiet", "main");
    commitAs(workspace, PERSON, manifest({ version: "2.0.0", name: "renamed" }));
    workspace.git("switch", "--quiet", "change");
    expect(() => workspace.git("merge", "main")).toThrow();
    commitAs(workspace, BOT, manifest({ version: "2.1.0", ...rest }));
    expect(await refusals(workspace)).toEqual(expected);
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

test("a person's carried edit is not held against an agent on the same branch", async () => {
  const workspace = createStudio();
  commitAs(workspace, PERSON, { "lib/a.js": "one\ntwo\nthree\nfour\nsix\n" });
  commitAs(workspace, BOT, { "app/main.js": "mine\n" });
  workspace.git("switch", "--quiet", "main");
  workspace.git("mv", "lib/a.js", "lib/b.js");
  commitAs(workspace, PERSON, {});
  workspace.git("switch", "--quiet", "change");
  workspace.git("-c", `user.email=${BOT}`, "merge", "--quiet", "--no-edit", "main");
  expect(await refusals(workspace)).toEqual([]);
});

test("merges that touch nothing can't bring back the losing side of a binary conflict", async () => {
  const workspace = createStudio({ files: { "lib/logo": "\0zero" } });
  const losing = commitAs(workspace, PERSON, { "lib/logo": "\0one" });
  workspace.git("switch", "--quiet", "main");
  const winning = commitAs(workspace, PERSON, { "lib/logo": "\0two" });
  workspace.git("merge", "--quiet", "--no-edit", "--strategy=ours", losing);
  workspace.git("switch", "--quiet", "change");
  for (const other of [winning, "main"])
    workspace.git("-c", `user.email=${BOT}`, "merge", "--quiet", "--no-edit", "--strategy=ours", other);
  expect(await refusals(workspace)).toEqual(["write-scope-member lib/logo"]);
});

test("merges are redone rightly when their dates run backwards", async () => {
  const workspace = createStudio();
  for (const year of [2022, 2021, 2020]) {
    workspace.git("switch", "--quiet", "main");
    commitAs(workspace, PERSON, { "lib/a.js": `${year}` });
    workspace.git("switch", "--quiet", "change");
    commitAs(workspace, BOT, { "app/main.js": `${year}` });
    const env = { ...workspace.env, GIT_COMMITTER_EMAIL: BOT, GIT_COMMITTER_DATE: `${year}-01-01T00:00:00Z` };
    execFileSync("git", ["merge", "--quiet", "--no-edit", "main"], { cwd: workspace.root, env });
  }
  expect(await refusals(workspace)).toEqual([]);
});

describe("only base's attributes say how a file merges", () => {
  function mergedByBot({ atBase = {}, onBranch = {} }) {
    const workspace = createStudio({ files: atBase });
    commitAs(workspace, PERSON, { "lib/a.js": "mine\n", ...onBranch });
    workspace.git("switch", "--quiet", "main");
    commitAs(workspace, PERSON, { "lib/a.js": "theirs\n" });
    workspace.git("switch", "--quiet", "change");
    workspace.git("config", "merge.mine.driver", "true");
    workspace.git("-c", `user.email=${BOT}`, "merge", "--quiet", "--no-edit", "main");
    return workspace;
  }
  const attributes = (driver) => ({ "lib/.gitattributes": `a.js merge=${driver}\n` });

  test.each([
    ["base's union", { atBase: attributes("union") }, []],
    ["the branch's union", { onBranch: attributes("union") }, ["write-scope-member lib/a.js"]],
    [
      "this clone's union",
      { onBranch: { ".git/info/attributes": "a.js merge=union\n" } },
      ["write-scope-member lib/a.js"],
    ],
    ["a driver of this machine", { atBase: attributes("mine") }, ["write-scope-member lib/a.js"]],
  ])("%s", async (_name, setting, expected) => {
    expect(await refusals(mergedByBot(setting))).toEqual(expected);
  });
});

test("reordering keys is a change that except does not allow", async () => {
  const manifest = (exports) => ({ "app/package.json": { ...APP_PACKAGE, exports } });
  const workspace = createStudio({ files: manifest({ import: "./a.js", default: "./b.js" }) });
  commitAs(workspace, BOT, manifest({ default: "./b.js", import: "./a.js" }));
  expect(await refusals(workspace)).toEqual(["write-scope-protected app/package.json"]);
});
