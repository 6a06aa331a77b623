import { readdirSync, readFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { discoverCommand, initCommand } from "chant-host/contracts/discovery";
import { assertMatchesSchema, createTestWorkspace } from "chant-host/testing";
import { failureOf, findings } from "../../../../test/support/plugins.ts";
import { ROOT } from "../../../../test/support/project.ts";

const projects = (...dirs) => Object.fromEntries(dirs.map((dir) => [`${dir}/chant.config.json`, {}]));
const repository = (files, git = true) => createTestWorkspace({ declaration: null, files, git });
const outline = (entries) => entries.map(({ name, dir, glob, kind }) => `${name} ${dir ?? glob} ${kind}`);

async function proposed(files, input = {}) {
  return outline(
    (await repository(files).host.run(initCommand, { name: "shop", ...input })).data.declaration.members,
  );
}

const POLYGLOT = {
  ".gitignore": "target/\n",
  "package.json": { name: "@acme/shop", workspaces: ["apps/*", "!apps/scratch"] },
  "Cargo.toml": '[workspace]\nmembers = ["crates/*", "fixtures/listed"]\nexclude = ["crates/old"]\n',
  "go.work": "go 1.22\nuse (\n  ./services/api // the API\n)\n",
  "apps/web/package.json": { name: "@acme/shop-web", scripts: { start: "node ." } },
  "apps/web/Dockerfile": "",
  "apps/web/e2e/package.json": {},
  "apps/ui/package.json": '\uFEFF{ "name": "ui" }',
  "apps/scratch/package.json": {},
  "crates/core/Cargo.toml": '[package]\nname = "core_lib"\n',
  "crates/old/Cargo.toml": "",
  "fixtures/listed/Cargo.toml": "",
  "fixtures/unlisted/package.json": {},
  "services/Dockerfile": "",
  "services/api/go.mod": "module example.com/api\n",
  "services/ui/pyproject.toml": "not = toml = at all",
  "deploy/chart/Chart.yaml": "",
  "deploy/réseau/main.tf": "",
  "deploy/proxy/Dockerfile": "",
  "target/built/package.json": {},
  "node_modules/dep/package.json": {},
};

describe("init", () => {
  test.each([true, false])(
    "--kinds gives a polyglot repository real kinds and a passing check (git: %s)",
    async (git) => {
      const workspace = repository(POLYGLOT, git);
      const { data } = await workspace.host.run(initCommand, { kinds: true, yes: true });
      await assertMatchesSchema("workspace-init", data);
      expect(data.declaration.name).toBe("shop");
      expect(outline(data.declaration.members)).toEqual([
        "ui apps/ui npm",
        "web apps/web app",
        "core-lib crates/core cargo",
        "chart deploy/chart helm",
        "proxy deploy/proxy docker",
        "reseau deploy/réseau terraform",
        "listed fixtures/listed cargo",
        "api services/api go",
        "services-ui services/ui python",
      ]);
      expect(await findings(workspace)).toEqual([]);
      expect((await workspace.host.run(discoverCommand, { check: true, kinds: true })).exitCode).toBe(0);
    },
  );

  test("without --kinds they are other, each with its reason, and check has no error", async () => {
    const workspace = repository({
      "pnpm-workspace.yaml": "packages:\n  - 'lib/*'\n",
      "lib/a/package.json": {},
      "svc/go.mod": "",
    });
    const { data } = await workspace.host.run(initCommand, { yes: true });
    expect(data.declaration.members.map(({ because }) => because)).toEqual([
      "a package of the pnpm workspace",
      "a Go module",
    ]);
    expect((await workspace.host.run("workspace check")).exitCode).toBe(0);
  });

  test("finds the root project, nested workspaces and chant projects", async () => {
    const files = {
      ...projects(".", "infra", "infra/inner", "inner/a", "__mocks__/a"),
      "inner/chant.workspace.json": {},
    };
    expect(await proposed(files)).toEqual(["root . chant", "infra infra chant", "inner inner workspace"]);
  });

  test("groups examples and fixtures, merging globs when that is safe", async () => {
    const files = {
      ...projects("examples/a", "examples/b/infra", "lex/aws/examples/a", "lex/k8s/examples/a", "test/e2e"),
      "examples/notes/f": "",
      "lex/aws/package.json": {},
      ...Object.fromEntries(["a", "b"].map((name) => [`test/${name}/f`, ""])),
    };
    expect(await proposed(files)).toEqual([
      "aws lex/aws other",
      "examples examples/* examples",
      "fixtures test/e2e examples",
      "lex-examples lex/*/examples/* examples",
    ]);
  });

  test("takes its name from origin, and advises a stack for each chant member", async () => {
    const workspace = repository(projects("net"));
    workspace.git("remote", "add", "origin", "git@example.com:acme/My_Shop.git");
    expect((await workspace.host.run(initCommand, {})).data).toMatchObject({
      declaration: { name: "my-shop" },
      stacks: { net: "my-shop-net" },
      leaving: ["net"],
    });
  });

  test("writes nothing without a yes", async () => {
    const workspace = repository(projects("net"));
    expect(await workspace.chant("workspace init", { cwd: "net" })).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("Add --yes"),
    });
    const answering = (answer) =>
      workspace.host.run(initCommand, {}, { terminal: { interactive: true, confirm: async () => answer } });
    await answering(false);
    expect(workspace.git("status", "--porcelain")).toBe("");
    await answering(true);
    expect(workspace.git("status", "--porcelain")).toBe("?? .chant/\n?? chant.workspace.json");
  });

  test.each([
    [{ "chant.workspace.jsonc": "" }, {}, "declaration-exists"],
    [{}, { name: "Bad Name" }, "usage-invalid"],
    [{}, { dir: "absent" }, "usage-invalid"],
    [{ "a/go.mod": "", "kinds/go/package.json": "mine" }, { kinds: true }, "pack-conflict"],
  ])("refuses %j %j", async (files, input, code) => {
    const workspace = repository(files);
    expect((await failureOf(workspace.host.run(initCommand, { ...input, yes: true }))).code).toBe(code);
    expect(workspace.git("status", "--porcelain")).toBe("");
  });
});

test("discover finds what is not declared, and --write adds it beside the comments", async () => {
  const text =
    '{\n  "name": "shop", "schema": 1,\n  "members": [\n    { "name": "api", "dir": "group/api", "kind": "chant" } // first\n  ]\n}\n';
  const workspace = repository({
    "chant.workspace.jsonc": text,
    ...projects("group/api", "api"),
    "group/package.json": {},
    "cli/go.mod": "",
  });
  const { data, exitCode } = await workspace.host.run(discoverCommand, { check: true });
  await assertMatchesSchema("member-discover", data);
  expect([exitCode, outline(data.found)]).toEqual([1, ["api-2 api chant", "cli cli other"]]);

  await workspace.host.run(discoverCommand, { write: true, kinds: true });
  expect(workspace.read("chant.workspace.jsonc")).toContain(
    '"kind": "chant" }, // first\n    { "name": "api-2"',
  );
  expect(await findings(workspace)).toEqual([]);
  expect((await workspace.host.run(discoverCommand, { check: true })).exitCode).toBe(0);
});

test("a hidden project that nothing lists is named as left out", async () => {
  const { data } = await repository({ ".devcontainer/Dockerfile": "" }).host.run(initCommand, {
    name: "shop",
  });
  expect(data.skipped).toEqual([{ dir: ".devcontainer", reason: "it is in a hidden directory" }]);
});

test("the shipped packs never tie, and Docker's is the lowest", async () => {
  const files = readdirSync(join(ROOT, "kinds")).map((name) =>
    join(ROOT, "kinds", name, "workspace-kinds.json"),
  );
  const packs = files.filter(existsSync).map((file) => JSON.parse(readFileSync(file, "utf8")));
  for (const pack of packs) await assertMatchesSchema("workspace-kinds", pack);
  const kinds = packs.flatMap((pack) => pack.kinds).sort((a, b) => a.precedence - b.precedence);
  expect(new Set(kinds.map(({ precedence }) => precedence)).size).toBe(kinds.length);
  expect(kinds[0].name).toBe("docker");
});

test("a root manifest that can't be read is named, since what it excludes may be proposed", async () => {
  const files = { "pnpm-workspace.yaml": "packages: [", "web/package.json": {} };
  const { exitCode, stderr } = await createTestWorkspace({ declaration: null, files }).chant(
    "workspace init",
  );
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining("pnpm-workspace.yaml can't be read")]);
});

describe("init drops nothing, and names members after their projects", () => {
  const pom = (artifact, ...modules) =>
    `<project><artifactId>${artifact}</artifactId>${modules.length > 0 ? "<packaging>pom</packaging>" : ""}<modules>${modules.map((dir) => `<module>${dir}</module>`).join("")}</modules></project>`;

  test.each([
    [
      "a root crate, without its fixtures",
      {
        "Cargo.toml": '[package]\nname = "top"\n[workspace]\nmembers = ["a"]',
        "a/Cargo.toml": '[package]\nname = "a"',
        "tests/testsuite/x/Cargo.toml": "",
      },
      ["top . cargo", "a a cargo"],
    ],
    [
      "a root of tools alone",
      { "package.json": { main: "index.js" }, "src/a/A.csproj": "<Project/>" },
      ["a src/a dotnet"],
    ],
    [
      "a service with a helper",
      { "rates/Dockerfile": "", "rates/server.py": "", "rates/stubs/Dockerfile": "" },
      ["rates rates docker"],
    ],
    [
      "src, pkg and versions",
      {
        "cart/src/Dockerfile": "",
        "client/v3/go.mod": "module x/client/v3",
        "a/pkg/go.mod": "module x/a/pkg",
        "b/client/go.mod": "module x/b/client",
      },
      ["a a/pkg go", "client b/client go", "cart cart/src docker", "client-v3 client/v3 go"],
    ],
    [
      "pkg and src beside the main project",
      { "go.mod": "module x/m", "pkg/go.mod": "module x/m/pkg", "src/Dockerfile": "" },
      ["m . go", "pkg pkg go", "shop-src src docker"],
    ],
    [
      "what a workspace lists in a hidden directory",
      {
        "pnpm-workspace.yaml": "packages: ['examples/.*/*', 'apps/*']",
        "apps/.template/package.json": {},
        "examples/.test/b/package.json": { name: "b" },
        ".cargo-tools/Cargo.toml": '[package]\nname = "unlisted"',
      },
      ["b examples/.test/b npm"],
    ],
    [
      "Maven's modules, through their aggregators",
      {
        "pom.xml": pom("all", "impl"),
        "impl/pom.xml": pom("impl", "core"),
        "impl/core/pom.xml": pom("acme-core"),
      },
      ["acme-core impl/core maven"],
    ],
    [
      "Gradle's projects, with or without a script",
      {
        "settings.gradle": "include 'a', 'b'",
        "build.gradle": "",
        "a/build.gradle.kts": "",
        "b/src/B.java": "",
      },
      ["a a gradle", "b b other"],
    ],
    [
      "nx and Kustomize",
      {
        "nx.json": {},
        "ui/project.json": { name: "kit", tags: [] },
        "k/kustomization.yaml": "resources: []",
      },
      ["k k kustomize", "kit ui nx"],
    ],
    [
      "a suite of tests, and no fixture",
      {
        "a/package.json": { name: "a" },
        "test/suite/package.json": { dependencies: { a: "*" } },
        "test/empty/package.json": {},
        "test/cases/x/package.json": {},
      },
      ["a a npm", "suite test/suite npm"],
    ],
  ])("%s", async (_name, files, expected) => {
    expect(await proposed(files, { kinds: true })).toEqual(expected);
  });
});

test.each([false, true])("discover follows a git mv (committed: %s)", async (isCommitted) => {
  const members = [{ name: "api", dir: "api", kind: "chant" }];
  const workspace = createTestWorkspace({ declaration: { members }, files: projects("api"), git: true });
  workspace.git("mv", "api", "server");
  if (isCommitted) workspace.commit("Move", {});
  expect((await workspace.host.run(discoverCommand, { check: true })).exitCode).toBe(1);
  await workspace.host.run(discoverCommand, { write: true });
  expect(JSON.parse(workspace.read("chant.workspace.json")).members).toEqual([
    { ...members[0], dir: "server" },
  ]);
});
