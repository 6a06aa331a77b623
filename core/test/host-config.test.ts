import { describe, expect, test } from "@jest/globals";
import { catalogueService } from "chant-host/plugin";
import { createTestWorkspace } from "chant-host/testing";
import { failureOf, findings } from "../../test/support/plugins.ts";

const listings = async (options) =>
  (await createTestWorkspace(options).host.resolve(catalogueService)).plugins;
const enabled = async (options) =>
  (await listings(options)).filter(({ state }) => state === "enabled").map(({ key }) => key);
const refusal = (options) => failureOf(createTestWorkspace(options).host.run("workspace ls"));

describe("reading", () => {
  test.each([
    ["chant.host.json", '\uFEFF{ "plugins": { "diagrams": false } }'],
    ["chant.host.jsonc", '// why\r\n{ "plugins": { "diagrams": false, } }'],
    ["chant.host.yaml", "# why\r\nplugins:\r\n  diagrams: false\r\n"],
    ["package.json", { chantHost: { plugins: { diagrams: false } } }],
  ])("from %s", async (file, content) => {
    const keys = await enabled({ files: { [file]: content } });
    expect(keys).toContain("members");
    expect(keys).not.toContain("diagrams");
  });

  test.each([
    [{ "chant.host.json": '{\n  "plugin": {}\n}' }, "chant.host.json:2:3", 'Did you mean "plugins"?'],
    [{ "chant.host.yaml": "plugins:\n  diagrams: nope\n" }, "chant.host.yaml:2:13", "Correct"],
    [{ "chant.host.yaml": "plugins:\n  @acme/x: true\n" }, "chant.host.yaml:2:3", "quotes"],
    [{ "package.json": { chantHost: { only: ["membres"] } } }, "package.json:4:7", 'Did you mean "members"?'],
    [{ "chant.host.json": {}, "chant.host.yaml": "{}" }, "chant.host.yaml:1:1", "Keep one"],
  ])("locates the mistake in %j", async (files, where, hint) => {
    const { code, location, remedy } = await refusal({ files });
    expect([code, `${location.file}:${location.line}:${location.column}`]).toEqual([
      "host-config-invalid",
      where,
    ]);
    expect(remedy).toContain(hint);
  });

  test("never runs the repository's code, as cosmiconfig's explorer would", async () => {
    const code = 'require("node:fs").writeFileSync("ran", ""); module.exports = {};';
    const files = {
      ".config/config.js": code,
      ".config/config.cjs": code,
      "other.cjs": code,
      "chant.host.yaml": "$import: ./other.cjs\n",
    };
    const workspace = createTestWorkspace({ files });
    expect((await workspace.chant("workspace ls")).stderr).toContain('unknown field "$import"');
    workspace.write({ "chant.host.yaml": "plugins: {}\n" });
    expect((await workspace.chant("workspace ls")).exitCode).toBe(0);
    expect(workspace.exists("ran")).toBe(false);
  });

  test("a directory argument brings that workspace's host config", async () => {
    const files = {
      "inner/chant.workspace.json": { name: "inner", schema: 1, members: [] },
      "inner/chant.host.json": { only: ["members"] },
    };
    const { host } = createTestWorkspace({ files });
    expect((await host.run("workspace ls")).data).toHaveProperty("diagrams");
    expect((await host.run("workspace ls", { dir: "inner" })).data).not.toHaveProperty("diagrams");
  });
});

describe("switching off", () => {
  test("only keeps the listed plugins and what they need", async () => {
    expect((await enabled({ hostConfig: { only: ["members", "checks", "ci"] } })).sort()).toEqual([
      "checks",
      "ci",
      "editor",
      "members",
      "processes",
      "reporters",
      "selection",
      "writer",
    ]);
  });

  test("the host boots with no plugin at all", async () => {
    const workspace = createTestWorkspace({ hostConfig: { only: [] }, declaration: { ci: {} } });
    expect(await workspace.host.commands()).toEqual([]);
    expect((await workspace.host.workspace()).unchecked).toEqual([
      { plugin: "ci", pointer: "/ci", file: null, enforcing: false },
    ]);
    expect(await workspace.chant("--help")).toMatchObject({
      exitCode: 0,
      stdout: expect.not.stringContaining("Commands"),
    });
    expect((await workspace.chant("workspace ls")).stderr).toContain('Set "members": true under "plugins"');
  });

  test.each([
    ["explain", "explain WSP004", "`chant plugins enable explain` makes that edit."],
    ["plugins", "plugins enable plugins", 'Set "plugins": true under "plugins" in the host config.'],
  ])("with %s off, the remedy is one that can be followed", async (id, command, remedy) => {
    const workspace = createTestWorkspace({ hostConfig: { plugins: { [id]: false } }, declaration: {} });
    expect((await workspace.chant(command)).stderr).toContain(remedy);
  });

  test("the rest works with any one plugin off, and its dependants", async () => {
    const all = await listings({});
    const declaration = { members: [{ name: "web", dir: "web", kind: "chant", box: {} }] };
    for (const { key } of all) {
      const off = new Set([key]);
      for (const id of off)
        all
          .filter(({ manifest }) => manifest.needs?.includes(id))
          .forEach((dependant) => off.add(dependant.key));
      const hostConfig = { plugins: Object.fromEntries([...off].map((id) => [id, false])) };
      const { host } = createTestWorkspace({
        declaration,
        hostConfig,
        files: { "web/chant.config.json": {} },
        git: true,
      });
      const commands = (await host.commands()).map(({ name }) => name);
      const own = all.find((listing) => listing.key === key).manifest.commands ?? [];
      expect(own.filter(({ name }) => commands.includes(name))).toEqual([]);
      for (const command of ["workspace ls", "workspace check"].filter((name) => commands.includes(name))) {
        const { exitCode, data } = await host.run(command);
        expect({ key, command, exitCode, data }).toEqual({ key, command, exitCode: 0, data });
      }
    }
  });

  test("a needed plugin names its dependants, and the config to paste", async () => {
    const { code, message, remedy } = await refusal({ hostConfig: { plugins: { boxes: false } } });
    expect([code, message]).toEqual(["plugin-needed", expect.stringContaining("factory")]);
    const pasted = JSON.parse(remedy.slice(remedy.indexOf("{")));
    expect((await createTestWorkspace({ hostConfig: pasted }).host.run("workspace ls")).exitCode).toBe(0);
  });

  test("a misspelt built-in is an error, even when it is false", async () => {
    expect(await refusal({ hostConfig: { plugins: { diagram: false } } })).toMatchObject({
      code: "plugin-not-found",
      remedy: 'Did you mean "diagrams"?',
    });
  });

  test("a disabled plugin's fields and settings stay legal, and are noted", async () => {
    const workspace = createTestWorkspace({
      declaration: { diagrams: "anything", checks: { WSP009: "off" } },
      hostConfig: { only: ["checks"] },
    });
    expect(await findings(workspace)).toEqual([
      'WSP492 "diagrams" went unchecked, since plugin "diagrams" is off',
      'WSP492 WSP009 did not run, since plugin "members" is off',
    ]);
  });

  test.each([
    [{ declaration: { writeScope: {} } }, '"writeScope"'],
    [{ declaration: { identity: {} } }, '"identity"'],
    [{ files: { ".chant/allowed_signers": "" } }, ".chant/allowed_signers"],
  ])("a rule with no enforcer fails check and governed writes: %j", async (options, subject) => {
    const workspace = createTestWorkspace({
      ...options,
      hostConfig: { only: ["members", "checks"] },
      git: true,
    });
    expect(await findings(workspace)).toEqual([
      expect.stringContaining(`WSP491 plugin-disabled: ${subject}`),
    ]);
    const write = workspace.host.run("workspace member add", { name: "a", dir: "a", kind: "design" });
    expect((await failureOf(write)).code).toBe("plugin-disabled");
  });
});
