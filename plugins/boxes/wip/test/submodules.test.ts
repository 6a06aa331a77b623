import { expect, test } from "@jest/globals";
import { boxAndMirror, contentsOf, everythingIn, repository, wip } from "./support.ts";

const WITH_FILE_URLS = ["-c", "protocol.file.allow=always", "submodule", "--quiet"];
const AS_TEST = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];

function addSubmodule(workspace, library, path) {
  workspace.git(...WITH_FILE_URLS, "add", library.root, path);
  workspace.git(...WITH_FILE_URLS, "update", "--init", "--recursive");
  workspace.commit("Add a submodule");
}

/** A box whose submodule `lib` has the submodule `inner`. */
function boxWithSubmodules() {
  const library = repository({ a: "one" });
  addSubmodule(library, repository({ b: "two" }), "inner");
  const { box, mirror } = boxAndMirror();
  addSubmodule(box, library, "lib");
  return { box, mirror };
}

test("work in submodules is named, stays off the remote, and is restored", async () => {
  const { box, mirror } = boxWithSubmodules();
  const clean = await wip(box, "save");
  const cleanFiles = contentsOf(box.root);
  expect(clean.leftOut).toEqual([]);

  box.write({ "lib/a": "a day of work", "lib/inner/new": "untracked" });
  const edited = contentsOf(box.root);
  const saved = await wip(box, "save");
  expect(saved).toMatchObject({
    created: true,
    leftOut: ["lib", "lib/inner"].map((path) => ({ path, reason: "is a submodule with uncommitted work" })),
  });
  expect((await wip(box, "save")).created).toBe(false);
  expect(everythingIn(mirror)).not.toContain("a day of work");

  box.git("-C", "lib", "checkout", "--quiet", "a");
  box.git("-C", "lib", "gc", "--quiet", "--prune=now");
  box.write({ "lib/inner/new": null });
  expect((await wip(box, "restore")).paths).toEqual(["lib/a", "lib/inner/new"]);
  expect(contentsOf(box.root)).toEqual(edited);

  box.write({ "lib/a": "never saved" });
  await wip(box, "restore", { snapshot: clean.snapshot.commit });
  expect(contentsOf(box.root)).toEqual(cleanFiles);
  await wip(box, "restore");
  expect(box.read("lib/a")).toBe("never saved");
});

test("a submodule's unpushed commits are named and kept", async () => {
  const { box } = boxWithSubmodules();
  box.git("-C", "lib", "switch", "--quiet", "--detach");
  box.write({ "lib/a": "committed" });
  box.git("-C", "lib", ...AS_TEST, "commit", "--quiet", "--all", "--message=Mine");
  expect((await wip(box, "save")).leftOut).toEqual([
    { path: "lib", reason: "is a submodule with unpushed commits" },
  ]);

  box.git(...WITH_FILE_URLS, "update");
  box.git("-C", "lib", "reflog", "expire", "--expire=now", "--all");
  box.git("-C", "lib", "gc", "--quiet", "--prune=now");
  await wip(box, "restore");
  expect(box.read("lib/a")).toBe("committed");
});

test("a submodule that is not checked out is named if it has files, or saved work", async () => {
  const { box } = boxWithSubmodules();
  box.write({ "lib/inner/b": "work" });
  await wip(box, "save");
  box.git("-C", "lib", "submodule", "--quiet", "deinit", "--force", "inner");
  expect((await wip(box, "restore")).leftOut).toMatchObject([
    { path: "lib/inner", reason: expect.stringContaining("can't be restored") },
  ]);

  box.write({ "lib/inner/stray": "work" });
  expect((await wip(box, "save")).leftOut).toEqual([
    { path: "lib/inner", reason: "is a submodule that is not checked out, and has files" },
  ]);
});

test("what a submodule's clean filter strips comes back when a restore is undone", async () => {
  const { box } = boxWithSubmodules();
  box.git("-C", "lib", "config", "filter.strip.clean", "sed /^OUT/d");
  box.write({ "lib/.gitattributes": "a filter=strip" });
  await wip(box, "save");
  box.write({ "lib/a": "more\nOUT result\n" });
  await wip(box, "restore");
  expect(box.read("lib/a")).toBe("one");
  await wip(box, "restore");
  expect(box.read("lib/a")).toBe("more\nOUT result\n");
});
