import { expect, test } from "@jest/globals";
import { gitService, workspacesService } from "chant-host/plugin";
import { createTestWorkspace } from "chant-host/testing";

function walk(tree, dir = ".") {
  const entries = tree.list(dir).filter(({ name }) => name !== ".git");
  return entries
    .flatMap(({ name, type }) => [`${type} ${dir}/${name}`, ...walk(tree, `${dir}/${name}`)])
    .sort();
}

test("a revision lists what its working tree does, however the names sort", async () => {
  const paths = ["a/b/c/d", "a/b.txt", "a/b-c/d", "a.txt", "a0", "a b/tab\there", "설정/é\nx/y", "z/a/b"];
  const workspace = createTestWorkspace({
    git: true,
    files: Object.fromEntries(paths.map((path) => [path, path])),
  });
  const revision = await (await workspace.host.resolve(gitService)).open().tree("HEAD");
  const working = (await workspace.host.resolve(workspacesService)).treeAt(".");

  expect(await Promise.all(paths.map((path) => revision.readText(path)))).toEqual(paths);
  expect(walk(revision)).toEqual(walk(working));
  expect(["a/c", "a.txt/x", "../a", "b"].map((path) => revision.typeOf(path))).toEqual([
    null,
    null,
    null,
    null,
  ]);
});
