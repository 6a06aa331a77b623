import { appendFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { testWith } from "../../../../test/support/project.ts";
import { committed, diff, orFallback, queue } from "./project.ts";

const SAME = "The built output is the same.\n";
const REQUIRE =
  'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);';

const change = (before, after) => `QueueName: "${before}"\n+     Properties.QueueName: "${after}"`;

const folded = (file) => `import { Queue } from "chant-host/aws"; import name from "../${file}";
export const jobs = new Queue({ QueueName: name });`;

/** The ways in which a source comes by data/name.json. */
const SOURCES = {
  "an import that folds": folded("data/name.json"),
  "import()": orFallback('(await import("../data/name.json")).default'),
  "a read": orFallback('JSON.parse(fs.readFileSync("data/name.json", "utf8"))'),
  "a read by a promise": orFallback('JSON.parse(await fs.promises.readFile("data/name.json", "utf8"))'),
  require: orFallback('require("../data/name")', REQUIRE),
};

async function expectRefusal(project, what, args = []) {
  const { stdout, stderr } = await diff(project, args);
  expect([stdout, stderr]).toEqual(["", expect.stringMatching(/revision-incomplete.*:\d+:\d+/)]);
  expect(stderr).toContain(what);
}

test.each([
  ...Object.entries(SOURCES),
  ["a test", orFallback('fs.existsSync("data/name.json")')],
  [
    "a read after a listing",
    orFallback('fs.readdirSync("data").map((name) => fs.readFileSync(`data/${name}`)).join().length'),
  ],
])("an ignored file that is reached by %s stops the diff until it is passed", async (_, source) => {
  const files = { ".gitignore": "name.json", "data/kept.txt": "", "data/name.json": '"a"' };
  const project = committed({ ...files, "infra/a.ts": source });
  await expectRefusal(project, "data/name.json is not kept by git");
  expect((await diff(project, ["--pass-file", "data"])).stdout).toBe(SAME);
});

test("a listing has the names of ignored files, and stops only where it enters an ignored directory", async () => {
  const files = { ".gitignore": ".DS_Store\ndist", ".DS_Store": "", "dist/a": "" };
  const project = committed({
    ...files,
    "infra/a.ts": orFallback('fs.readdirSync(".").join("").replaceAll(".", "")'),
  });
  expect((await diff(project)).stdout).toBe(SAME);
  project.commit("Enter it", { "infra/a.ts": orFallback('fs.readdirSync(".") && fs.readdirSync("dist")') });
  await expectRefusal(project, "dist is not kept by git");
  expect((await diff(project, ["--pass-file", "dist"])).stdout).toBe(SAME);
});

test.each([
  'fs.readdirSync("envs").length',
  'fs.readdirSync("envs/dev").length',
  'fs.existsSync("envs/dev")',
])("%s stops at a directory that holds only ignored files", async (reach) => {
  const files = { ".gitignore": "*.local", "envs/prod/a": "", "envs/dev/a.local": "" };
  const project = committed({ ...files, "infra/a.ts": orFallback(reach) });
  await expectRefusal(project, "envs/dev is not kept by git");
  expect((await diff(project, ["--pass-file", "envs/dev"])).stdout).toBe(SAME);
});

test.each(["infra/local.ts", "chant.config.ts"])("an ignored %s stops the diff", async (file) => {
  const project = committed({ ".gitignore": file, [file]: "export default {};", "infra/a.ts": queue('"a"') });
  await expectRefusal(project, `${file} is not kept by git`);
});

test("ignored files that no source reaches don't matter, and passing hides no committed change", async () => {
  const project = committed({
    ".gitignore": "*.log",
    "infra/run.log": "",
    "data/name.json": '"a"',
    "infra/a.ts": SOURCES["a read"],
  });
  project.write({ "data/name.json": '"b"' });
  expect((await diff(project, ["--pass-file", "data"])).stdout).toContain(change("a", "b"));
});

test("a package of the repository whose build is ignored stops the diff until that is passed", async () => {
  const project = committed({
    ".gitignore": "dist",
    "package.json": { imports: { "#name": "./dist/index.mjs" } },
    "dist/index.mjs": 'export { default } from "./name.mjs";',
    "dist/name.mjs": 'export default "a";',
    "infra/a.ts": orFallback('(await import("#name")).default'),
  });
  await expectRefusal(project, "dist/index.mjs");
  expect((await diff(project, ["--pass-file", "dist"])).stdout).toBe(SAME);
});

test.each(['"./local.mjs"', '"./local" + ".mjs"'])(
  "a package of the repository can't fall back from the ignored module %s unseen",
  async (specifier) => {
    const project = committed({
      ".gitignore": "local.mjs",
      "package.json": { imports: { "#name": "./kit/index.mjs" } },
      "kit/index.mjs": `export default await import(${specifier}).then(() => "a", () => "fallback");`,
      "kit/local.mjs": "",
      "infra/a.ts": queue("name", 'import name from "#name";'),
    });
    await expectRefusal(project, "kit/local.mjs");
    expect((await diff(project, ["--pass-file", "kit/local.mjs"])).stdout).toBe(SAME);
  },
);

describe("an installed package that catches its own import()", () => {
  const loading = (specifier) =>
    committed({
      ".gitignore": "node_modules\nlocal.mjs",
      "local.mjs": 'export default "a";',
      "node_modules/loader/package.json": { name: "loader", main: "index.mjs" },
      "node_modules/loader/index.mjs": `export default (await import(${specifier}).catch(() => ({ default: "b" }))).default;`,
      "infra/a.ts": queue("name", 'import name from "loader";'),
    });

  test("of an ignored file stops the diff until that is passed", async () => {
    const project = loading('"file://" + process.cwd() + "/local.mjs?now"');
    await expectRefusal(project, "local.mjs is not kept by git");
    expect((await diff(project, ["--pass-file", "local.mjs"])).stdout).toBe(SAME);
  });

  test("of the working tree's file, or of one outside, stops it", async () => {
    const { root } = committed({ "name.mjs": 'export default "a";' });
    for (const specifier of ['"../../" + "local.mjs"', `"${root}/name.mjs"`])
      expect((await diff(loading(specifier), ["HEAD..HEAD"])).stderr).toContain("sandbox-denied");
  });

  test("of a package that nobody installed goes on", async () => {
    expect((await diff(loading('"optional-" + "peer"'))).stdout).toBe(SAME);
  });
});

test("no filter of git decodes a file for a revision, and its raw bytes are not compared", async () => {
  const project = committed({
    ".gitattributes": "name.json filter=vault",
    "data/name.json": '"locked"',
    "infra/a.ts": SOURCES["a read"],
  });
  const filter =
    '[filter "vault"]\nsmudge = sed s/locked/open/\nclean = sed s/open/locked/\nrequired = true\n';
  appendFileSync(join(project.root, ".git/config"), filter);
  project.write({ "data/name.json": '"open"' });
  await expectRefusal(project, 'data/name.json needs the filter "vault"');
  expect((await diff(project, ["--pass-file", "data/name.json"])).stdout).toBe(SAME);
});

test.each(Object.entries(SOURCES))("%s gets a submodule at its recorded commit", async (_, source) => {
  const library = committed({ "name.json": '"a"' });
  const project = committed({ "infra/a.ts": source });
  project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "data");
  project.commit("Add a submodule");
  project.write({ "data/name.json": '"b"' });
  expect((await diff(project)).stdout).toContain(change("a", "b"));

  project.git("update-index", "--cacheinfo", `160000,${"1".repeat(40)},data`);
  project.git("commit", "--message", "Move the submodule");
  await expectRefusal(project, "data is a submodule, and this clone lacks its commit 111111111111");
});

for (const [way, source] of Object.entries(SOURCES))
  testWith("git-lfs")(`${way} gets what Git LFS holds`, async () => {
    const project = committed({ ".gitattributes": "name.json filter=lfs -text", "infra/a.ts": source });
    project.git("lfs", "install", "--local");
    project.write({ "data/name.json": '"a"' });
    project.commit("Add a large file");
    project.write({ "data/name.json": '"b"' });
    expect((await diff(project)).stdout).toContain(change("a", "b"));

    rmSync(join(project.root, ".git/lfs/objects"), { recursive: true });
    await expectRefusal(project, "data/name.json is in Git LFS");
  });

test.each(Object.entries(SOURCES))("%s follows a revision's own link", async (_, source) => {
  const project = committed({ "kept/name.json": '"a"', "infra/a.ts": source });
  symlinkSync("kept", join(project.root, "data"));
  project.commit("Add a link");
  project.write({ "kept/name.json": '"b"' });
  expect((await diff(project)).stdout).toContain(change("a", "b"));
});

describe("an installed package", () => {
  const LOCKS = {
    "package-lock.json": (name, version) => `"node_modules/${name}": {\n  "version": "${version}.0.0"\n},`,
    "pnpm-lock.yaml": (name, version) => `  '${name}@${version}':`,
    "yarn.lock": (name, version) => `"${name}@*":\n  version "${version}.0.0"\n`,
  };

  /** `outer` is imported and depends on `@shop/inner`. Nothing uses `idle`. */
  function withBumped(bumped, file, source = queue("name", 'import name from "outer";')) {
    const lock = (newer) =>
      ["outer", "@shop/inner", "idle"].map((name) => LOCKS[file](name, name === newer ? 2 : 1)).join("\n");
    const project = committed({
      [file]: lock(),
      "package.json": { dependencies: { outer: "^1" } },
      "node_modules/outer/package.json": { name: "outer", dependencies: { "@shop/inner": "*" } },
      "node_modules/outer/index.js": 'module.exports = "a";',
      "infra/a.ts": source,
    });
    project.write({ [file]: lock(bumped) });
    return project;
  }

  test.each(Object.keys(LOCKS))(
    "that the revision's %s has in another version stops the diff",
    async (file) => {
      await expectRefusal(withBumped("outer", file), '"outer"');
      const project = withBumped("@shop/inner", file);
      await expectRefusal(project, '"@shop/inner"');
      expect((await diff(project, ["--pass-file", file])).stdout).toBe(SAME);
      expect((await diff(withBumped("idle", file))).stdout).toBe(SAME);
    },
  );

  test.each([
    ["read", orFallback('fs.readFileSync("node_modules/outer/index.js", "utf8")')],
    ["required", orFallback('require("node:path") && require("outer")', REQUIRE)],
  ])("that is only %s counts too", async (_how, source) => {
    await expectRefusal(withBumped("outer", "yarn.lock", source), '"outer"');
    expect((await diff(withBumped("idle", "yarn.lock", source))).stdout).toBe(SAME);
  });

  test.each([
    ["package.json", { dependencies: { outer: "^1" }, overrides: { "@shop/inner": "3" } }],
    ["patches/@shop+inner+1.0.0.patch", "diff"],
    ["bun.lockb", "\0"],
  ])("that %s now overrides or patches stops it", async (file, content) => {
    const project = withBumped("none", "pnpm-lock.yaml");
    project.write({ "patches/idle+1.0.0.patch": "diff", [file]: content });
    await expectRefusal(project, file);
  });

  test("that only one side has stops it, even where a source can do without", async () => {
    const project = withBumped("none", "yarn.lock", orFallback('await import("extra")'));
    project.write({ "package.json": { dependencies: { outer: "^1", extra: "1" } } });
    await expectRefusal(project, '"extra"');
    project.commit("Add it");
    project.write({ "package.json": { dependencies: { outer: "^1" } } });
    await expectRefusal(project, '"extra"');
  });

  test.each([
    ["web/package.json", { dependencies: { outer: "^2" } }],
    ["package.json", { dependencies: { outer: "^1" }, scripts: { postinstall: "patch-package" } }],
  ])("that %s may move or rewrite stops it", async (file, content) => {
    const project = withBumped("none", "yarn.lock");
    project.write({ [file]: content });
    await expectRefusal(project, file);
  });

  test("that is found by listing node_modules stops it", async () => {
    const project = withBumped("none", "yarn.lock", orFallback('fs.readdirSync("node_modules").length'));
    await expectRefusal(project, "the sources list node_modules");
    expect((await diff(project, ["--pass-file", "node_modules"])).stdout).toBe(SAME);
  });

  test("that package.json asked for otherwise stops it too", async () => {
    const project = withBumped("none", "pnpm-lock.yaml");
    project.write({ "package.json": { dependencies: { outer: "^2" } } });
    await expectRefusal(project, "package.json");
  });
});

test("a linked package of the repository is read in the sandbox, and its entry may not have moved", async () => {
  const project = committed({
    "kit/package.json": { name: "kit", main: "a.js" },
    "kit/a.js": 'module.exports = "a";',
    "kit/b.js": 'module.exports = "b";',
    "node_modules/": "",
    "infra/a.ts": queue("name", 'import name from "kit";'),
  });
  symlinkSync("../kit", join(project.root, "node_modules/kit"));
  expect((await project.chant("build infra --sandbox")).stdout).toContain('"QueueName": "a"');
  project.write({ "kit/package.json": { name: "kit", main: "b.js" } });
  expect((await diff(project)).stderr).toContain("led to another file");
});

test("a package that the revision took from the registry is not the repository's own", async () => {
  const asking = (kit) => ({ "package.json": { dependencies: { kit } } });
  const project = committed({
    ...asking("^1.0.0"),
    "kit/package.json": { name: "kit", version: "1.0.0" },
    "kit/index.js": 'module.exports = "a";',
    "node_modules/": "",
    "infra/a.ts": queue("name", 'import name from "kit";'),
  });
  symlinkSync("../kit", join(project.root, "node_modules/kit"));
  project.write(asking("^1.1.0"));
  expect((await diff(project)).stdout).toBe(SAME);
  project.write(asking("workspace:*"));
  await expectRefusal(project, '"kit"');
});
