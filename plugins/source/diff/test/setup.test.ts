import { expect, test } from "@jest/globals";
import { committed, diff, queue } from "./project.ts";

const DOTENV = {
  "package.json": { imports: { "#load": "./load.ts" } },
  "load.ts": 'import dotenv from "dotenv"; export function load() { dotenv.config(); }',
  "node_modules/dotenv/package.json": { name: "dotenv" },
  "node_modules/dotenv/index.js": 'exports.config = () => { process.env.STAGE ??= "prod"; };',
  "node_modules/dotenv/config.js": 'require("./index.js").config();',
};
const SETUPS = [
  'import "dotenv/config.js";',
  'import dotenv from "dotenv"; dotenv.config();',
  'import dotenv from "dotenv"; function load() { dotenv.config(); } load();',
  'import { load } from "#load"; load();',
  'await import("dotenv/config.js");',
  'import { env } from "node:process"; env.STAGE ??= "prod";',
  'process.env.STAGE ??= "prod";',
];
const CONFIG = 'export default { buildParams: { stage: { type: "string", default: "dev", env: "STAGE" } } };';
const BY_VARIABLE = queue('process.env.STAGE ?? "dev"');
const BY_PARAMETER = `import { Queue } from "@intentius/chant-lexicon-aws";
  import { params } from "chant-host/params";
  export const other = new Queue({ QueueName: params.stage });`;

async function namesBuilt(project, args = "", env = {}) {
  const { stdout, stderr } = await project.chant(`build infra ${args}`.trim(), { env });
  return [...stdout.matchAll(/"QueueName": "(.*)"/g)].map(([, name]) => name).join() || stderr;
}

test.each(SETUPS)("a config's `%s` reaches parameters and sources", async (setup) => {
  const files = { "chant.config.ts": setup + CONFIG, "infra/a.ts": BY_VARIABLE, "infra/b.ts": BY_PARAMETER };
  const project = committed({ ...DOTENV, ...files });
  expect(await namesBuilt(project)).toBe("prod,prod");
  expect(await namesBuilt(project, "", { STAGE: "test" })).toBe("test,test");
  expect(await namesBuilt(project, "--strict")).toMatch(/fold-strict.*may set variables/);
  project.write({ "chant.config.ts": CONFIG });
  expect((await diff(project)).stdout).toContain("2 replaced");
});

test.each(SETUPS)("a source's `%s` runs only where another file does", async (setup) => {
  const project = committed({ ...DOTENV, "infra/0.ts": setup, "infra/a.ts": BY_VARIABLE });
  expect(await namesBuilt(project)).toBe("prod");
  project.write({ "infra/a.ts": queue('"plain"') });
  expect(await namesBuilt(project, "--strict")).toBe("plain");
});

test("a config sees the environment, which its own default doesn't replace", async () => {
  const setup = 'process.env.CHANT_ENV ??= "dev"; process.env.STAGE = process.env.CHANT_ENV;';
  const files = { "infra/a.ts": queue("process.env.CHANT_ENV"), "infra/b.ts": BY_PARAMETER };
  const project = committed({ ...files, "chant.config.ts": setup + CONFIG });
  expect(await namesBuilt(project)).toBe("dev,dev");
  expect(await namesBuilt(project, "--env prod --sandbox")).toBe("prod,prod");
  expect(await namesBuilt(project, "", { CHANT_ENV: "prod" })).toBe("prod,prod");
  expect(await namesBuilt(project, "--sandbox", { STAGE: "test" })).toMatch(/variable-withheld.*sets STAGE/);
});

test("a member's sources run in its directory, and a graph has its config's variables", async () => {
  const project = committed({
    "chant.workspace.json": {
      name: "shop",
      schema: 1,
      members: [{ name: "infra", dir: "infra", kind: "chant" }],
    },
    "infra/chant.config.ts": `import fs from "node:fs"; process.env.STAGE = fs.readFileSync("stage", "utf8"); ${CONFIG}`,
    "infra/b.ts": BY_PARAMETER,
    "infra/stage": "inner",
    stage: "outer",
  });
  await project.chant("workspace build -o dist");
  expect(project.read("dist/infra.json")).toContain('"inner"');
  expect((await project.chant("graph infra --json")).stdout).toContain('"inner"');
  expect(await namesBuilt(project)).toBe("inner");
  project.write({ "infra/stage": "other" });
  expect((await project.chant("diff --path infra")).stdout).toContain("1 replaced");
});

const SHARED = 'export const shared = { stage: "dev" };';
const BY_SHARED = `import { shared } from "../shared.ts"; ${queue("shared.stage")}`;

test.each([
  ["chant.config.ts", `import { shared } from "./shared.ts"; shared.stage = "prod"; ${CONFIG}`],
  ["infra/0.ts", 'import { shared } from "../shared.ts"; shared.stage = "prod";'],
])("what %s changes in a shared module reaches a file that would fold", async (file, text) => {
  const project = committed({ "shared.ts": SHARED, "infra/a.ts": BY_SHARED, [file]: text });
  expect(await namesBuilt(project)).toBe("prod");
});

test("sources find a config's globals, and a module of both has run and printed once", async () => {
  const project = committed({
    "setup.ts": 'process.env.NAME = `${process.env.NAME ?? "app"}-x`; console.log("set up");',
    "chant.config.ts": `import "./setup.ts"; globalThis.STAGE = "prod"; ${CONFIG}`,
    "infra/a.ts": `import "../setup.ts"; ${queue("process.env.NAME + globalThis.STAGE")}`,
  });
  const { stdout, stderr } = await project.chant("build infra");
  expect(stdout).toContain('"app-xprod"');
  expect(stderr.match(/set up/g)).toHaveLength(1);
});

test("a graph's config sees --env, and may import a file", async () => {
  const project = committed({
    "name.ts": 'export const prefix = "in-";',
    "chant.config.ts": `import { prefix } from "./name.ts"; process.env.STAGE = prefix + process.env.CHANT_ENV; ${CONFIG}`,
    "infra/b.ts": BY_PARAMETER,
  });
  expect((await project.chant("graph --env prod --json")).stdout).toContain('"in-prod"');
});

test("a config's guard stops a build, and no read that can't see the variable", async () => {
  const project = committed({
    "chant.config.ts": `if (!process.env.ACCOUNT) throw new Error("set ACCOUNT");
      if (!process.env.REGION) process.exit(1); ${CONFIG}`,
    "infra/b.ts": BY_PARAMETER,
  });
  expect(await namesBuilt(project)).toContain("set ACCOUNT");
  expect((await project.chant("graph --json")).stdout).toContain('"dev"');
  expect((await project.chant("lint infra")).stderr).not.toContain("set ACCOUNT");
});

test("--sandbox keeps the directory that relative paths start from", async () => {
  const project = committed({
    "infra/chant.config.json": { lexicons: ["aws"] },
    "infra/a.ts": queue('fs.readFileSync("name.txt", "utf8")'),
    "infra/name.txt": "inner",
    "name.txt": "outer",
  });
  expect(await namesBuilt(project, "--sandbox")).toMatch(/sandbox-denied.*name\.txt/);
  project.write({ "name.txt": "changed" });
  expect((await diff(project, ["--sandbox"])).stdout).toContain('"outer"');
});

test("import.meta.resolve finds a file beside the source", async () => {
  const name = 'fs.readFileSync(new URL(import.meta.resolve("./name.txt")), "utf8")';
  expect(await namesBuilt(committed({ "infra/a.ts": queue(name), "infra/name.txt": "jobs" }))).toBe("jobs");
});

test("a revision may look through .git, and can't read its files", async () => {
  const project = committed({
    "infra/a.ts": queue('"q" + fs.existsSync(".git") + fs.readdirSync(".git/refs").length'),
  });
  expect((await diff(project)).stdout).toBe("The built output is the same.\n");
  project.commit("Read", { "infra/a.ts": queue('"q" + fs.readFileSync(".git/HEAD").length') });
  expect((await diff(project)).stderr).toContain("revision-incomplete");
});

test("a package that only moves among the development dependencies is the same", async () => {
  const lock = (field) => JSON.stringify({ packages: { "": { [field]: { dotenv: "1" } } } }, null, 2);
  const source = queue("typeof dotenv", 'import dotenv from "dotenv";');
  const project = committed({ ...DOTENV, "infra/a.ts": source, "package-lock.json": lock("dependencies") });
  project.write({ "package-lock.json": lock("devDependencies") });
  expect((await diff(project)).stdout).toBe("The built output is the same.\n");
});

test("a member that borrows the root's config has its resources in its graph", async () => {
  const members = ["infra", "other"].map((name) => ({
    name,
    dir: name,
    kind: "other",
    because: "it has no config",
  }));
  const project = committed({
    "chant.workspace.json": { name: "shop", schema: 1, members },
    "chant.config.ts": CONFIG,
    "infra/a.ts": queue('"mine"'),
    "other/a.ts": queue('"theirs"'),
  });
  const { stdout } = await project.chant("graph infra --json");
  expect(stdout).toContain('"mine"');
  expect(stdout).not.toContain('"theirs"');
});
