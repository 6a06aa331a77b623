import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { committed, diff, orFallback, queue } from "./project.ts";

test("a revision's sources read that revision's files", async () => {
  const reads = [
    'fs.readFileSync("data/name.txt")',
    'fs.readFileSync(new URL("../data/name.txt", import.meta.url))',
    "fs.readFileSync(`${import.meta.dirname}/../data/name.txt`)",
    'fs.readdirSync("data").length',
    "local",
    "linked",
    "installed",
  ];
  const project = committed({
    "infra/a.ts": queue(
      `[${reads.join()}].join("-")`,
      'import local from "./local.cjs"; import linked from "@shop/linked"; import installed from "installed";',
    ),
    "infra/local.cjs": 'module.exports = "a" + require("installed") + require("@shop/linked");',
    "data/name.txt": "a",
    "linked/package.json": { name: "@shop/linked" },
    "linked/index.js": 'module.exports = "a";',
    "node_modules/installed/package.json": { name: "installed" },
    "node_modules/installed/index.js": 'module.exports = "i";',
  });
  mkdirSync(join(project.root, "node_modules/@shop"));
  symlinkSync("../../linked", join(project.root, "node_modules/@shop/linked"));
  project.write({
    "infra/local.cjs": 'module.exports = "b";',
    "data/name.txt": "b",
    "data/more.txt": "",
    "linked/index.js": 'module.exports = "b";',
  });
  const { stdout, stderr } = await diff(project);
  expect(stderr + stdout).toContain(
    'QueueName: "a-a-a-1-aia-a-i"\n+     Properties.QueueName: "b-b-b-2-b-b-i"',
  );
});

test("a source's own path is the same on both sides", async () => {
  const project = committed({
    "infra/a.ts": queue('"a", Tags: [{ Key: "at", Value: import.meta.dirname + process.cwd() }]'),
  });
  expect((await diff(project)).stdout).toBe("The built output is the same.\n");
});

test.each(['crypto.createHash("sha1").update(process.cwd()).digest("hex")', '"q" + import.meta.url.length'])(
  "%s stops a diff, and is no false change",
  async (name) => {
    const { stdout, stderr } = await diff(
      committed({ "infra/a.ts": queue(name, 'import crypto from "node:crypto";') }),
    );
    expect([stdout, stderr]).toEqual(["", expect.stringMatching(/output-depends-on-path/)]);
  },
);

test("a value that differs in each build is a change", async () => {
  const project = committed({
    "infra/a.ts": queue("crypto.randomUUID()", 'import crypto from "node:crypto";'),
  });
  expect((await diff(project)).stdout).toContain("QueueName changes");
});

test("neither a path nor a link leads a revision into the working tree", async () => {
  const project = committed({ "name.txt": "a" });
  const file = join(project.root, "name.txt");
  symlinkSync(file, join(project.root, "link.txt"));
  for (const path of [file, "link.txt"]) {
    project.write({ "infra/a.ts": queue(`fs.readFileSync(${JSON.stringify(path)}, "utf8")`) });
    project.commit("Read a file");
    expect(await diff(project)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/at [\da-f]{12}, /),
    });
  }
});

test.each(['process.env.Q ?? "jobs"', 'env.Q ?? "jobs"'])(
  "%s stops a diff that would miss the variable, and is given it on both sides when asked",
  async (name) => {
    const project = committed({ "infra/a.ts": queue(name, 'import { env } from "node:process";') });
    const env = { Q: "prod" };
    expect((await diff(project, ["--pass-env", "Q"], env)).stdout).toBe("The built output is the same.\n");
    project.write({ "infra/a.ts": queue('"jobs"') });
    expect((await diff(project, [], env)).stderr).toMatch(/variable-withheld.*a\.ts:2:/);
    expect((await diff(project, ["--pass-env", "Q"], env)).stdout).toContain("(replaced: QueueName changes)");
  },
);

test.each([
  'Object.getOwnPropertyDescriptor(process.env, "Q")?.value ?? "jobs"',
  'Object.getOwnPropertyDescriptors(process.env).Q?.value ?? "jobs"',
  'String(util.inspect(process.env).includes("prod"))',
])("%s is a read of the variable", async (name) => {
  const project = committed({ "infra/a.ts": queue(name, 'import util from "node:util";') });
  expect((await diff(project, [], { Q: "prod" })).stderr).toMatch(/variable-withheld.*a\.ts:2:/);
});

test("variables are listed in the order that a build has", async () => {
  const project = committed({ "infra/a.ts": queue('"jobs"') });
  project.write({
    "infra/a.ts": queue('Object.keys(process.env).filter((name) => /^Q/.test(name)).join("-")'),
  });
  const { stdout } = await diff(project, ["--pass-env", "QA"], { QB: "1", QA: "2", QC: "3" });
  expect(stdout).toContain('"QB-QA-QC"');
});

test.each([
  ['process.env.Q ?? "jobs"', "reads Q, which is set, but --sandbox hides it"],
  ['String("Q" in process.env)', "reads Q, which is set, but --sandbox hides it"],
  ['({ ...process.env }).Q ?? "jobs"', "lists the variables, which --sandbox hides"],
])("a sandboxed build tells where %s misses a variable", async (name, remark) => {
  const project = committed({ "infra/a.ts": queue(name) });
  const { stdout, stderr } = await project.chant("build infra --sandbox", { env: { Q: "prod" } });
  expect(stderr).toMatch(new RegExp(`a\\.ts:2:\\d+ ${remark}`));
  expect(stdout).not.toContain("prod");
});

test("a variable that is not set is noted", async () => {
  const { stderr, exitCode } = await diff(committed({ "infra/a.ts": queue('process.env.Q ?? "jobs"') }));
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining("reads Q, which is not set")]);
});

test("a revision's parameter gets only a variable that the working tree's config names too", async () => {
  const config = (env) =>
    `export default { buildParams: { name: { type: "string", default: "a", env: "${env}" } } };`;
  const project = committed({
    "chant.config.ts": config("TOKEN"),
    "infra/a.ts": queue("params.name", 'import { params } from "chant-host/params";'),
  });
  const env = { TOKEN: "Walnut" };
  expect((await diff(project, [], env)).stdout).toBe("The built output is the same.\n");
  project.write({ "chant.config.ts": config("NAME") });
  expect(await diff(project, [], env)).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining("--pass-env TOKEN"),
  });
});

test("a revision is not sent to the file that the working tree's package.json names", async () => {
  const project = committed({
    "package.json": { imports: { "#name": "./a.ts" } },
    "a.ts": 'export default "a";',
    "b.ts": 'export default "b";',
    "infra/a.ts": queue("name", 'import name from "#name";'),
  });
  project.write({ "package.json": { imports: { "#name": "./a.ts", "#more": "./b.ts" } } });
  expect((await diff(project)).stdout).toBe("The built output is the same.\n");
  project.write({ "package.json": { imports: { "#name": "./b.ts" } } });
  expect((await diff(project)).stderr).toContain('"#name" led to another file');
});

test.each([
  ['fs.readFileSync("../elsewhere.txt", "utf8")', "read /"],
  ['fs.existsSync("/etc/passwd")', "read /etc/passwd"],
  ['await fs.promises.readdir("..")', "read /"],
  ['fs.readFileSync("out/passwd", "utf8")', "out/passwd"],
  ['fs.openSync("name.txt", "w")', "write a file"],
  ['(await import("node:child_process")).execSync("echo a")', "start a process"],
  ['await fetch("data:,a")', "use the network"],
])("a caught refusal of %s stops the diff, on either side", async (reach, what) => {
  const source = { "infra/a.ts": orFallback(reach) };
  const project = committed({ "infra/a.ts": queue('"a"') });
  symlinkSync("/etc", join(project.root, "out"));
  project.write(source);
  const { stderr, stdout } = await diff(project);
  expect([stdout, stderr]).toEqual(["", expect.stringMatching(/sandbox-denied.*a\.ts:3:/)]);
  expect(stderr).toContain(what);

  project.commit("Reach out");
  project.write({ "infra/a.ts": queue('"fallback"') });
  expect((await diff(project)).stderr).toMatch(/a\.ts:3:.*at [\da-f]{12}, /);
});

test("a caught import() from outside the repository stops the diff", async () => {
  const { root } = committed({ "name.mjs": 'export default "a";' });
  const project = committed({ "infra/a.ts": orFallback(`(await import("${root}/name.mjs")).default`) });
  for (const args of [[], ["HEAD..HEAD"]])
    expect((await diff(project, args)).stderr).toMatch(/import-unresolved.*a\.ts:3:/);
});

test("a file that a revision never had is simply absent there", async () => {
  const project = committed({ "infra/a.ts": orFallback('fs.readFileSync("name.txt", "utf8")') });
  project.write({ "name.txt": "a" });
  expect((await diff(project)).stdout).toContain('QueueName: "fallback"\n+     Properties.QueueName: "a"');
});

test("a source that names no way to a file still reads its revision's", async () => {
  const project = committed({
    "name.txt": "a",
    "infra/a.ts": `import { Queue } from "chant-host/aws";
      const fs = process[["get", "BuiltinModule"].join("")]("fs");
      export const jobs = new Queue({ QueueName: fs.existsSync("name.txt") ? "a" : "fallback" });`,
  });
  expect((await diff(project)).stdout).toBe("The built output is the same.\n");
});

test("an error of a check on built output fails the diff, as it would the build", async () => {
  const policy = `export const no = { id: "ORG1", description: "No", check: () => [{ checkId: "ORG1", severity: "error", message: "not so" }] };`;
  const project = committed({
    "infra/a.ts": queue('"a"'),
    "infra/chant.config.json": { lint: { policies: ["../policy.ts"] } },
    "policy.ts": policy,
  });
  for (const args of [[], ["HEAD..HEAD"]]) {
    const { exitCode, stdout } = await diff(project, args);
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining("would stop on 1 error")]);
  }
});

test("both sides have the time zone and the locale of a build", async () => {
  const project = committed({ "infra/a.ts": queue('"0z"') });
  const name =
    'new Date("2027-01-01T09:00").getUTCHours() + ["ä", "z"].sort((a, b) => a.localeCompare(b))[0]';
  project.write({ "infra/a.ts": queue(name) });
  const { stdout } = await diff(project, [], { TZ: "Asia/Tokyo", LC_ALL: "sv_SE.UTF-8" });
  expect(stdout).toBe("The built output is the same.\n");
});

test("build --sandbox stops at a refusal that the source catches", async () => {
  const project = committed({
    VERSION: "a",
    "infra/a.ts": orFallback('fs.readFileSync("../VERSION", "utf8")'),
  });
  expect((await project.chant("build infra --sandbox")).stderr).toMatch(/sandbox-denied.*a\.ts:3:/);
});

test("the variables' names can be listed, and a copy of them all takes --sandbox", async () => {
  const env = { Q: "prod", R: "eu" };
  const project = committed({ "infra/a.ts": queue('"Q"') });
  project.write({ "infra/a.ts": queue('Object.keys(process.env).find((name) => name === "Q")') });
  expect((await diff(project, [], env)).stdout).toBe("The built output is the same.\n");
  project.write({ "infra/a.ts": queue("({ ...process.env }).Q") });
  expect((await diff(project, ["--pass-env", "R"], env)).stderr).toContain("the whole environment");
  expect((await diff(project, ["--sandbox", "--pass-env", "Q"], env)).stdout).toContain('"prod"');
});

test("os.tmpdir() reads TMPDIR", async () => {
  const project = committed({ "infra/a.ts": orFallback('(await import("node:os")).tmpdir().length') });
  expect((await diff(project)).stderr).toContain("--pass-env TMPDIR");
});
