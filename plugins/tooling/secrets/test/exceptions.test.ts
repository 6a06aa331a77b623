import { expect, test } from "@jest/globals";
import { assertMatchesSchema, createTestWorkspace } from "chant-host/testing";
import { addRemote, cloneOf } from "../../../../test/support/ledger.ts";
import { allowing, patternPlugin, sha256, tokenOf } from "../../../../test/support/secrets.ts";

const TOKEN = tokenOf("exception");
const members = [{ name: "box", dir: "box", kind: "design", box: {} }];
const declared = (fields) => ({ "chant.workspace.json": { name: "test", schema: 1, members, ...fields } });

async function found({ host }, ...paths) {
  const { data, exitCode } = await host.run("secrets scan", { paths });
  await assertMatchesSchema("secrets-scan", data);
  expect(exitCode).toBe(data.findings.length > 0 ? 1 : 0);
  return data.findings.map(({ path }) => path);
}

const checkStatus = async ({ host }, input = {}) => (await host.run("workspace check", input)).exitCode;

test("the entry that scan prints clears that value everywhere, once base has it", async () => {
  const workspace = createTestWorkspace({ declaration: { members }, files: { "box/a": "" }, git: true });
  workspace.git("switch", "--quiet", "--create", "topic");
  workspace.write({ "box/a": TOKEN });
  expect((await workspace.chant("workspace check")).stdout).toContain("`chant secrets scan <file>`");
  const { stdout } = await workspace.chant("secrets scan box/a");
  expect(stdout).not.toContain(TOKEN);
  const entry = { ...JSON.parse(/^ +(\{.*\})$/m.exec(stdout)[1]), because: "a fixture" };
  const heldBack = async () => (await workspace.host.run("workspace wip save")).data.leftOut.length;

  workspace.write(declared({ "x-secrets": { allow: [entry] } }));
  expect([await checkStatus(workspace), await heldBack()]).toEqual([1, 1]);
  workspace.git("commit", "--quiet", "--message=Allow", "chant.workspace.json");
  expect([await checkStatus(workspace), await heldBack()]).toEqual([1, 1]);
  expect(await checkStatus(workspace, { base: "topic" })).toBe(0);

  workspace.git("branch", "--force", "main", "topic");
  expect([await checkStatus(workspace), await heldBack(), await found(workspace)]).toEqual([0, 0, []]);
  workspace.write({ "box/a": tokenOf("another") });
  expect([await checkStatus(workspace), await heldBack()]).toEqual([1, 1]);
});

test("the working tree's exceptions count only while there is no base", async () => {
  const files = { ...declared(allowing(TOKEN)), "box/a": TOKEN };
  expect(await found(createTestWorkspace({ declaration: null, files }))).toEqual([]);

  const undeclaredAtBase = createTestWorkspace({ declaration: null, git: true });
  undeclaredAtBase.write(files);
  expect(await found(undeclaredAtBase)).toEqual(["box/a"]);
});

test.each(["--depth=1", "--single-branch"])(
  "a clone with %s allows nothing, says what to fetch, and still saves",
  async (flag) => {
    const workspace = createTestWorkspace({ declaration: { members }, git: true });
    const remote = addRemote(workspace);
    workspace.commit("Allow", { ...declared(allowing(TOKEN)), "box/a": TOKEN });
    workspace.git("push", "--quiet", "origin", "HEAD:topic");
    const clone = cloneOf(`file://${remote}`, {}, flag, "--branch=topic");
    expect(await clone.chant("secrets scan")).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("git fetch"),
    });
    clone.write({ "box/copy": TOKEN, "box/b": "work" });
    const { data } = await clone.host.run("workspace wip save");
    expect(data.leftOut).toMatchObject([{ path: "box/copy" }]);
    expect(clone.git("show", `${data.ref}:box/b`)).toBe("work");
  },
);

test("an exception must give its reason", async () => {
  const declaration = { "x-secrets": { allow: [{ sha256: sha256(TOKEN), because: "" }] } };
  await expect(createTestWorkspace({ declaration }).host.run("workspace ls")).rejects.toMatchObject({
    code: "declaration-invalid",
    message: expect.stringContaining("must say why"),
  });
});

test("scan skips what git ignores unless it is named, and refuses a file that is absent", async () => {
  const workspace = createTestWorkspace({ files: { ".gitignore": ".env\n", gone: "" }, git: true });
  workspace.write({ ".env": TOKEN, "dir/a": TOKEN, gone: null });
  expect(await found(workspace)).toEqual(["dir/a"]);
  expect(await found(workspace, ".env")).toEqual([".env"]);
  await expect(found(workspace, "typo")).rejects.toMatchObject({ code: "file-unreadable" });
});

test("an added pattern counts with boxes off", async () => {
  const files = { ...patternPlugin(), a: "acme-123456" };
  files["chant.host.json"].only = ["secrets"];
  expect(await found(createTestWorkspace({ files }))).toEqual(["a"]);
});

test.each(["wip", "export", "ship", "publish", "boxes", "policy", "generated"])(
  "%s does not run with the screen off",
  async (plugin) => {
    const workspace = createTestWorkspace({
      hostConfig: { only: [plugin, "members"], plugins: { secrets: false } },
    });
    await expect(workspace.host.run("workspace ls")).rejects.toMatchObject({
      code: "plugin-needed",
      message: expect.stringContaining(plugin),
    });
  },
);
