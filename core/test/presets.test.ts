import { mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";

const CHECK = { id: "WSP900", name: "size", severity: "warning", description: "Size.", remedy: "Shrink." };

/** A plugin whose one finding is its options. */
const pluginAt = (dir, extra = {}) => ({
  [`${dir}/chant-plugin.json`]: {
    id: "acme",
    description: "Acme",
    api: "^1.0.0",
    entry: "./index.mjs",
    options: { type: "object" },
    checks: [CHECK],
  },
  [`${dir}/index.mjs`]:
    'export default (register, { options }) => register.check("WSP900", () => [{ message: JSON.stringify(options) }]);',
  ...extra,
});
const PRESET = "node_modules/@acme/preset";
const presetPackage = (config) => ({
  [`${PRESET}/package.json`]: { name: "@acme/preset", version: "1.0.0" },
  [`${PRESET}/chant.host.json`]: config,
});

const listed = async ({ host }, key) =>
  (await host.run("plugins list")).data.plugins.find((plugin) => plugin.key === key);
const messages = async ({ host }, input = {}) =>
  (await host.run("workspace check", input)).data.declaration.diagnostics.map(({ message }) => message);

test("a package's preset brings its plugin, the repository overrides one option, and list says which is whose", async () => {
  const workspace = createTestWorkspace({
    hostConfig: { extends: ["@acme/preset"], plugins: { "@acme/preset/rules": { max: 9 } } },
    files: pluginAt(
      `${PRESET}/rules`,
      presetPackage({ plugins: { "./rules": { max: 1, min: 0 }, diagrams: false } }),
    ),
  });
  expect(await messages(workspace)).toEqual(['{"max":9,"min":0}']);
  expect((await listed(workspace, "@acme/preset/rules")).options).toEqual({
    max: { value: 9, setBy: "chant.host.json" },
    min: { value: 0, setBy: `${PRESET}/chant.host.json` },
  });
  expect(await listed(workspace, "diagrams")).toMatchObject({
    state: "disabled",
    setBy: `${PRESET}/chant.host.json`,
  });
  expect((await workspace.chant("plugins list")).stdout).toMatch(
    /diagrams +off +node_modules\/@acme\/preset\/chant.host.json/,
  );
});

test("a preset finds the packages that it depends on", async () => {
  const dependency = `${PRESET}/node_modules/acme-rules`;
  const files = pluginAt(dependency, {
    [`${dependency}/package.json`]: {},
    ...presetPackage({ plugins: { "acme-rules": true } }),
  });
  expect(await messages(createTestWorkspace({ hostConfig: { extends: ["@acme/preset"] }, files }))).toEqual([
    "{}",
  ]);
});

test("files chain, in YAML too, the later wins, and true keeps a preset's options", async () => {
  const workspace = createTestWorkspace({
    hostConfig: { extends: ["./org/a.yaml", "./org/b.jsonc"], plugins: { "./org/rules": true } },
    files: pluginAt("org/rules", {
      "org/a.yaml": "\uFEFFextends: [./deep/base.json]\r\nplugins:\r\n  ./rules: { list: [1], a: 1 }\r\n",
      "org/b.jsonc": '// Later\n{ "plugins": { "./rules": { "list": [2] } } }',
      "org/deep/base.json": { timeoutSeconds: 7 },
    }),
  });
  expect(await messages(workspace)).toEqual(['{"list":[2],"a":1}']);
  expect((await workspace.chant("plugins list")).stdout).toMatch(/timeoutSeconds +7 +org\/deep\/base.json/);
});

test("enable overrides a preset in the repository's own file", async () => {
  const workspace = createTestWorkspace({
    hostConfig: { extends: ["@acme/preset"] },
    files: presetPackage({ plugins: { diagrams: false } }),
  });
  await workspace.host.run("plugins enable", { plugin: ["diagrams"] });
  expect(JSON.parse(workspace.read("chant.host.json"))).toEqual({
    extends: ["@acme/preset"],
    plugins: { diagrams: true },
  });
});

test("base's preset binds a branch that edits it, and a broken one can be repaired", async () => {
  const workspace = createTestWorkspace({
    git: true,
    hostConfig: { extends: ["./org/preset.json"] },
    files: pluginAt("org/rules", { "org/preset.json": { plugins: { "./rules": { max: 1 } } } }),
  });
  workspace.git("switch", "--quiet", "--create", "change");
  workspace.commit("Loosen", { "org/preset.json": { plugins: { "./rules": { max: 99 } } } });
  expect((await messages(workspace, { base: "main" })).sort()).toEqual([
    'the branch changes the options of plugin "./org/rules"',
    '{"max":1}',
  ]);

  workspace.commit("Break", { "org/preset.json": "{" });
  workspace.commit("Mend", { "org/preset.json": {} });
  const { data } = await workspace.host.run("workspace check", { changes: "HEAD~1..HEAD", repair: true });
  expect(data).toMatchObject({ ok: true, repair: { code: "base-unusable" } });
});

describe("it is refused, with its place, and runs nothing", () => {
  const SCRIPT = 'require("fs").writeFileSync(__dirname + "/ran", "")';
  test.each([
    ["@acme/absent", {}, "is not installed", "chant.host.json"],
    ["./absent.json", {}, "does not exist", "chant.host.json"],
    ["../outside.json", {}, "leads out of", "chant.host.json"],
    ["./preset.cjs", {}, "is not JSON or YAML", "chant.host.json"],
    ["./a.json", { "a.json": { extends: ["./chant.host.json"] } }, "extends itself", "a.json"],
    ["./a.json", { "a.json": { $import: "./preset.cjs" } }, 'unknown field "$import"', "a.json"],
    ["./org", { "org/.config/config.js": SCRIPT }, "holds no host config", "chant.host.json"],
    ["./a.json", { "a.json": { plugins: { diagram: false } } }, "is not installed", "a.json"],
  ])("%s, case %#", async (name, files, message, file) => {
    const workspace = createTestWorkspace({
      hostConfig: { extends: [name] },
      files: { "preset.cjs": SCRIPT, ...files },
    });
    await expect(workspace.host.run("workspace ls")).rejects.toMatchObject({
      message: expect.stringContaining(message),
      location: { file },
    });
    expect([workspace.exists("ran"), workspace.exists("org/.config/ran")]).toEqual([false, false]);
  });

  test("a package that is not at its pinned version", async () => {
    const declaration = { pins: [{ package: "@acme/preset", version: "2.0.0" }] };
    const { host } = createTestWorkspace({
      declaration,
      hostConfig: { extends: ["@acme/preset"] },
      files: presetPackage({}),
    });
    await expect(host.run("workspace ls")).rejects.toMatchObject({ code: "plugin-pin-mismatch" });
  });
});

test("a preset names a plugin above it, and a switch that misses that plugin is refused", async () => {
  const files = { ...pluginAt("rules"), "org/preset.json": { plugins: { "../rules": true } } };
  const extending = (plugins) =>
    createTestWorkspace({ files, hostConfig: { extends: ["./org/preset.json"], plugins } });
  expect(await messages(extending({}))).toEqual(["{}"]);
  expect(await messages(extending({ "./rules": false }))).toEqual([]);
  expect(await messages(extending({ acme: false }))).toContainEqual(
    expect.stringContaining('Write "./rules": false'),
  );
});

describe("a package that is linked to the repository", () => {
  const importing = (statement) => ({
    "rules/index.mjs": `${statement}; export default (register) => register.check("WSP900", () => [{ message }]);`,
  });
  const CREATED =
    'import { createRequire } from "node:module"; const require = createRequire(import.meta.url)';

  test.each([
    ["a preset", { extends: ["org"] }, {}],
    ["a plugin", { plugins: { org: true } }, {}],
    ["an import", { plugins: { "./rules": true } }, importing('import message from "org"')],
    ["a require", { plugins: { "./rules": true } }, importing(`${CREATED}; const message = require("org")`)],
  ])(
    "serves base as %s only while the branch leaves it and its dependencies alone",
    async (_name, hostConfig, rules) => {
      const workspace = createTestWorkspace({
        git: true,
        hostConfig,
        files: {
          ".gitignore": "node_modules",
          "org/package.json": { main: "main.cjs", dependencies: { deep: "*" } },
          "org/main.cjs": 'module.exports = "{}";',
          "org/chant.host.json": { plugins: { org: true } },
          "deep/package.json": {},
          ...pluginAt("org"),
          ...pluginAt("rules", rules),
        },
      });
      mkdirSync(`${workspace.root}/node_modules`);
      for (const name of ["org", "deep"]) symlinkSync(`../${name}`, `${workspace.root}/node_modules/${name}`);
      workspace.git("switch", "--quiet", "--create", "change");
      expect(await messages(workspace, { base: "main" })).toEqual(["{}"]);

      workspace.commit("Loosen", { "deep/a.js": "" });
      const { exitCode, stdout, stderr } = await workspace.chant("workspace check --base main");
      expect([exitCode, stdout + stderr]).toEqual([
        1,
        expect.stringContaining("the branch changes deep/a.js"),
      ]);
    },
  );
});

test("list hides an option that holds a secret", async () => {
  const token = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;
  const hostConfig = { plugins: { "./rules": { token, max: 1 } } };
  const { options } = await listed(createTestWorkspace({ hostConfig, files: pluginAt("rules") }), "./rules");
  expect([options.token.value, options.max.value]).toEqual(["(hidden)", 1]);
});
