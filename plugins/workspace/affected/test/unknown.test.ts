import { describe, expect, test } from "@jest/globals";
import { chant, exposing, link, plain, taking, workspaceOf } from "../../links/test/fixture.ts";
import { affected, linksTo, member, names, reasons, repository } from "./fixture.ts";

function linked(members, sources, files = {}) {
  return repository(members, { ...workspaceOf(members, sources).files, ...files });
}

async function switchOff(workspace, id) {
  workspace.write({ "chant.host.json": {} });
  expect((await workspace.chant(`plugins disable ${id} --cascade`)).exitCode).toBe(0);
}

const listed = (workspace, flags) => workspace.chant(`workspace ls --json ${flags}`);

describe("with a plugin off", () => {
  const IGNORED = { ".gitignore": "chant.host.json" };

  test("whichever built-in it is, affected selects no less, or says so and --affected refuses", async () => {
    const generated = [{ path: "client.ts", generator: "make", sources: ["lib/api.proto"] }];
    const workspace = linked(
      [chant("db"), chant("api"), ...["net", "prod", "lib", "app"].map((name) => member(name))].concat(
        member("client", { generated }),
      ),
      { db: exposing("DbUrl"), api: taking("dbUrl") },
      {
        ...IGNORED,
        "net/main.tf": "",
        "prod/main.tf": 'module "net" {\n  source = "../net"\n}\n',
        "lib/package.json": { name: "lib" },
        "app/package.json": { name: "app", dependencies: { lib: "*" } },
      },
    );
    workspace.write({ "db/x": "x", "net/x": "x", "lib/api.proto": "x" });
    const all = await names(workspace);
    expect(all).toHaveLength(7);

    const { plugins } = (await workspace.chant("plugins list --json")).json();
    const outcomes = { absent: [], unfollowed: [], whole: [] };
    for (const { id } of plugins) {
      await switchOff(workspace, id);
      const result = await workspace.chant("workspace affected --json");
      if (result.exitCode !== 0) outcomes.absent.push(id);
      else if (result.json().unfollowed.length > 0) {
        outcomes.unfollowed.push(id);
        expect((await workspace.chant("workspace exec --affected -- true")).stderr).toContain("would miss");
      } else {
        outcomes.whole.push(id);
        expect([id, result.json().members.map(({ name }) => name)]).toEqual([id, all]);
      }
    }
    expect(outcomes.absent.sort()).toEqual(["affected", "dependencies", "history"]);
    expect(outcomes.unfollowed).toEqual(expect.arrayContaining(["generated", "links", "terraform"]));
    expect(outcomes.whole).toEqual(expect.arrayContaining(["fold", "lexicon-aws", "members"]));
  }, 120_000);

  test("a repository with nothing for it to read is not bothered", async () => {
    const off = { terraform: false, links: false, generated: false, "lexicon-aws": false };
    const workspace = repository([member("a"), member("b")], {}, { hostConfig: { plugins: off } });
    workspace.write({ "a/x": "x" });
    expect(await affected(workspace)).toMatchObject({ members: [{ name: "a" }], unfollowed: [] });
  });

  test("--dependants refuses, and why and the rules say so", async () => {
    const workspace = repository([member("a"), member("b", linksTo("a"))], { ...IGNORED, "a/main.tf": "" });
    const declared = { name: "test", schema: 1, members: [member("a"), member("b")], "x-dependencies": {} };
    workspace.write({ "chant.workspace.json": declared });
    await switchOff(workspace, "terraform");
    expect((await listed(workspace, "--member a --dependants")).exitCode).toBe(1);
    expect((await workspace.chant("workspace why b a")).stderr).toContain("terraform plugin is off");
    expect((await workspace.chant("workspace check --json")).stdout).toContain("WSP412");
  });
});

describe("a join that can't be read without running code", () => {
  const RUNS = "function run(make) { let made; for (let i = 0; i < 1; i++) made = make(); return made; }\n";
  const PARAMETER = `${RUNS}export const dbUrl = run(() => new Parameter("String"));`;
  const members = [chant("api"), chant("db"), plain("cache", { outputs: ["CacheUrl"] })];

  test.each([
    ["its parameter", { api: PARAMETER, db: exposing("DbUrl") }],
    [
      "a later assignment",
      { api: 'export let dbUrl;\ndbUrl = new Parameter("String");', db: exposing("DbUrl") },
    ],
    [
      "its output",
      {
        api: taking("dbUrl"),
        db: `${exposing()}\n${RUNS}export const o = run(() => output(queue.Arn, "DbUrl"));`,
      },
    ],
    [
      "a list",
      {
        api: taking("dbUrl"),
        db: `${exposing()}\nexport const all = [];\nall.push(output(queue.Arn, "DbUrl"));`,
      },
    ],
  ])("counts as possible: %s", async (_name, sources) => {
    const workspace = linked(members, sources);
    workspace.write({ "cache/x": "x" });
    expect(await names(workspace)).toEqual(["cache"]);
    workspace.write({ "db/x": "x" });
    expect((await reasons(workspace)).api).toEqual([
      { type: "possible-link", member: "db", message: expect.stringContaining("main.ts") },
    ]);
  });

  test("is known to why, exec, --dependants and check", async () => {
    const workspace = linked(members, { api: PARAMETER, db: exposing("DbUrl") });
    expect((await workspace.chant("workspace why api db")).stdout).toMatch(/api +may link to +db/);
    expect((await workspace.chant("workspace exec --member api --member db -- pwd")).stdout).toMatch(
      /^db[^]*^api/m,
    );
    expect((await listed(workspace, "--member db --dependants")).stdout).toContain('"api"');
    expect((await workspace.chant("workspace check --json")).stdout).toContain("api may link to db");
  });

  test("is found out in the sandbox where exec could not tell which member comes first", async () => {
    const hiding = `${exposing()}\n${RUNS}export const o = run(() => output(queue.Arn, "DbUrl"));`;
    const workspace = linked([chant("db"), chant("api")], { api: PARAMETER, db: hiding });
    const { stdout, stderr } = await workspace.chant("workspace exec -- pwd");
    expect(stdout).toMatch(/^db[^]*^api/m);
    expect(stderr).not.toContain("too early");
  });

  test("is ruled out where a declared link settles the parameter", async () => {
    const settled = [chant("api", { links: [link("cache", "CacheUrl")] }), ...members.slice(1)];
    const workspace = linked(settled, { api: taking("cacheUrl"), db: PARAMETER });
    workspace.write({ "db/x": "x" });
    expect(await names(workspace)).toEqual(["db"]);
  });
});
