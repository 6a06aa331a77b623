import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { addRemote, cloneOf } from "../../../../test/support/ledger.ts";
import { hasProgram } from "../../../../test/support/project.ts";
import { opsFile } from "./support.ts";

const LOCAL_SUBMODULES = ["-c", "protocol.file.allow=always"];
/** Too long for a header of its own. */
const LONG = "m".repeat(120);
const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 3\n`;

const start = (files) =>
  createTestWorkspace({
    git: true,
    files: { "go.op.ts": opsFile({ go: 'activity("sourceArchive", { path: "site" })' }), ...files },
  });

async function archiveOf(workspace) {
  expect((await workspace.chant("run go")).stdout).toContain("succeeded");
  const dir = join(workspace.root, "dist/archives");
  return readFileSync(join(dir, readdirSync(dir)[0]));
}

const contentIn = (input, path) => execFileSync("tar", ["-xOf", "-", path], { input, encoding: "utf8" });

function addSubmodule(parent, path, child) {
  parent.git(...LOCAL_SUBMODULES, "submodule", "--quiet", "add", child.root, path);
  parent.git("commit", "--quiet", "--message", "Add a submodule");
}

test("with no large file or submodule, the archive is git's own", async () => {
  const workspace = start({ "site/a.txt": "a", "site/sample-pointer.txt": POINTER });
  const options = { cwd: join(workspace.root, "site"), env: workspace.env };
  const own = execFileSync("git", ["-c", "tar.umask=0022", "archive", "HEAD"], options);
  expect((await archiveOf(workspace)).equals(own)).toBe(true);
});

test("submodules go in as committed, the same in every clone, and a missing one is refused", async () => {
  const zeros = "\0".repeat(2048);
  const workspace = start({
    [`site/${"z".repeat(120)}`]: zeros,
    "site/.gitattributes": "tools export-ignore",
  });
  const [theme, icons] = ["theme", "icons"].map((name) =>
    createTestWorkspace({ git: true, declaration: null, files: { "a.css": name } }),
  );
  addSubmodule(theme, "icons", icons);
  addSubmodule(workspace, "site/thème", theme);
  addSubmodule(workspace, "site/tools", icons);
  addSubmodule(workspace, `site/${LONG}`, icons);
  const other = cloneOf(addRemote(workspace));
  expect((await other.chant("run go")).stderr).toContain("git submodule update --init --recursive");

  for (const each of [workspace, other])
    each.git(
      ...LOCAL_SUBMODULES,
      "submodule",
      "--quiet",
      "update",
      "--init",
      "--recursive",
      "site/thème",
      `site/${LONG}`,
    );
  workspace.write({ "site/thème/a.css": "edited" });
  const archive = await archiveOf(workspace);
  const paths = ["thème/a.css", "thème/icons/a.css", `${LONG}/a.css`, "z".repeat(120)];
  expect(paths.map((path) => contentIn(archive, path))).toEqual(["theme", "icons", "icons", zeros]);
  expect((await archiveOf(other)).equals(archive)).toBe(true);
});

const LFS = "*.png filter=lfs -text";

test("a large file whose content can't be had is refused", async () => {
  const workspace = start({ "site/logo.png": POINTER, ".gitattributes": LFS });
  expect(await workspace.chant("run go")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("git lfs fetch"),
  });
});

(hasProgram("git-lfs") ? test : test.skip)(
  "large files go in whole, whatever LFS is set to skip (needs git-lfs)",
  async () => {
    const workspace = start({ ".gitattributes": LFS, ".lfsconfig": "[lfs]\nfetchexclude = *\n" });
    workspace.git("lfs", "install", "--local", "--skip-smudge", "--skip-repo");
    workspace.commit("Logo", { "site/my [logo].png": "pixels" });
    expect(workspace.git("show", "HEAD:site/my [logo].png")).toContain("oid sha256:");
    rmSync(join(workspace.root, "site/my [logo].png"));
    expect(contentIn(await archiveOf(workspace), "my [logo].png")).toBe("pixels");
  },
);
