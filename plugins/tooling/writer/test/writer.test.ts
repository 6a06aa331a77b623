import { mkdirSync, readdirSync, statSync, chmodSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { filesWrittenEvent, writerService } from "chant-host/plugin";
import { createTestWorkspace } from "chant-host/testing";
import { failureOf } from "../../../../test/support/plugins.ts";

describe("writes", () => {
  async function writing(files) {
    const workspace = createTestWorkspace({ declaration: null, files });
    const writer = await workspace.host.resolve(writerService);
    const apply = (...planned) =>
      writer.apply({
        action: "test",
        files: planned.map((file) => ({ ...file, path: join(workspace.root, file.path) })),
      });
    return { workspace, apply };
  }

  test("keep a file's mode, skip what would not change, and are announced", async () => {
    const { workspace, apply } = await writing({ a: "1", b: "2", c: "3" });
    chmodSync(join(workspace.root, "a"), 0o750);
    const heard = [];
    workspace.host.on(filesWrittenEvent, ({ paths }) => void heard.push(...paths));
    await apply({ path: "a", content: "one" }, { path: "b", content: "2" }, { path: "c", content: null });
    expect(heard).toEqual([join(workspace.root, "a"), join(workspace.root, "c")]);
    expect(statSync(join(workspace.root, "a")).mode & 0o777).toBe(0o750);
    expect(readdirSync(workspace.root)).toEqual(["a", "b"]);
  });

  test("refuse a file that changed since the plan", async () => {
    const { workspace, apply } = await writing({ a: "theirs" });
    expect(
      (await failureOf(apply({ path: "b", content: "" }, { path: "a", content: "mine", expected: "old" })))
        .code,
    ).toBe("write-conflict");
    expect(readdirSync(workspace.root)).toEqual(["a"]);
  });

  test("are undone when a later file fails", async () => {
    const { workspace, apply } = await writing({ a: "old", file: "" });
    const failure = await failureOf(
      apply({ path: "a", content: "new" }, { path: "b", content: "" }, { path: "file/below", content: "" }),
    );
    expect([failure.code, workspace.read("a"), workspace.exists("b")]).toEqual([
      "write-failed",
      "old",
      false,
    ]);
  });

  test("from several processes at once lose nothing, even past a killed writer's lock", async () => {
    const workspace = createTestWorkspace();
    const staleLock = join(workspace.root, "chant.workspace.json.lock");
    const names = ["a", "b", "c", "d", "e", "f"];
    const addNamed = (name) =>
      workspace.chant(`workspace member add ${name} --dir dirs/${name} --kind design`);
    for (const name of [...names, "first"]) workspace.write({ [`dirs/${name}/`]: "" });
    mkdirSync(staleLock);
    utimesSync(staleLock, 0, 0);
    await addNamed("first");
    await Promise.all(names.map(addNamed));
    expect((await workspace.host.workspace()).members.map(({ name }) => name).sort()).toEqual([
      ...names,
      "first",
    ]);
    expect(readdirSync(workspace.root)).toEqual(["chant.workspace.json", "dirs"]);
  });
});

test("while it is off, a write fails and names it", async () => {
  const workspace = createTestWorkspace({
    hostConfig: { plugins: { writer: false } },
    files: { "docs/": "" },
  });
  const before = workspace.read("chant.workspace.json");
  const adding = workspace.host.run("workspace member add", { name: "docs", dir: "docs", kind: "design" });
  expect(await failureOf(adding)).toMatchObject({
    code: "plugin-disabled",
    message: expect.stringContaining("writer"),
  });
  expect(workspace.read("chant.workspace.json")).toBe(before);
});
