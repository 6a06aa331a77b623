import {
  chmodSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import fc from "fast-check";
import { contentsOf, repository, TOKEN, wip } from "./support.ts";

const filesOf = (workspace, { commit }) =>
  workspace.git("ls-tree", "-r", "-z", "--name-only", commit).split("\0").slice(0, -1);
const refusal = (promise, code) => expect(promise).rejects.toMatchObject({ code });

test("save snapshots the whole working tree, and touches neither the branch nor the index", async () => {
  const workspace = repository({ ".gitignore": "*.log\n", "a.txt": "a", "gone.txt": "g" });
  const head = workspace.git("rev-parse", "HEAD");
  workspace.write({ "a.txt": "edited", "gone.txt": null, "docs/café.md": "new", "run.log": "ignored" });
  const index = readFileSync(join(workspace.root, ".git/index"));

  const first = await wip(workspace, "save", { label: "try: one", by: "ines" });
  expect(first).toMatchObject({ created: true, ref: "refs/chant/wip/main", replication: null, leftOut: [] });
  expect(filesOf(workspace, first.snapshot)).toEqual([".gitignore", "a.txt", "docs/café.md"]);
  expect(workspace.git("log", "-1", "--format=%an|%P|%B", first.ref)).toBe(
    `Test|${head}|chant wip: main (try: one)\n\nChant-Wip-Branch: main\nChant-Wip-Head: ${head}\n` +
      "Chant-Wip-Kind: save\nChant-Wip-Label: try: one\nChant-Wip-By: ines",
  );
  expect(readFileSync(join(workspace.root, ".git/index"))).toEqual(index);
  expect(await wip(workspace, "save", { label: "try: one", by: "ines" })).toMatchObject({ created: false });

  const second = await wip(workspace, "save");
  expect(workspace.git("log", "-1", "--format=%P", second.ref)).toBe(`${first.snapshot.commit} ${head}`);
  expect(await wip(workspace, "")).toMatchObject({
    checkout: { branch: "main", head },
    branches: [{ branch: "main", tip: second.snapshot.commit, snapshots: [second.snapshot, first.snapshot] }],
    replication: null,
  });
  expect((await wip(workspace, "", { branch: "other" })).branches).toEqual([]);
  expect((await workspace.chant("workspace wip")).stdout).toMatch(/save +ines +try: one/);
});

test("an edit made in the same moment as the index is still seen", async () => {
  const workspace = repository();
  const backdate = (path) => utimesSync(join(workspace.root, path), 1e9, 1e9);
  workspace.git("config", "core.trustctime", "false");
  workspace.write({ "a.txt": "old" });
  backdate("a.txt");
  workspace.commit("Add");
  workspace.write({ "a.txt": "new" });
  ["a.txt", ".git/index"].forEach(backdate);
  expect(workspace.git("show", `${(await wip(workspace, "save")).ref}:a.txt`)).toBe("new");
});

test("a new file with a secret is left out and named, whether staged, long or UTF-16", async () => {
  const workspace = repository({ "fixture.txt": TOKEN });
  workspace.write({
    ".env": `A=1\nGITHUB=${TOKEN}\n`,
    "staged.sh": `gh ${TOKEN}`,
    "long.txt": `${"filler line\n".repeat(200_000)}${TOKEN}\n`,
    "wide.txt": Buffer.from(`\uFEFF${TOKEN}`, "utf16le"),
    "notes.md": "fine",
    "video.bin": "",
  });
  truncateSync(join(workspace.root, "video.bin"), 101 * 2 ** 20);
  workspace.git("add", "staged.sh");
  workspace.git("init", "--quiet", "vendored");

  const result = await workspace.chant("workspace wip save");
  const { leftOut, snapshot } = result.json();
  expect(leftOut.map(({ path, reason }) => `${path} ${reason}`)).toEqual([
    ".env holds a GitHub token on line 2",
    "long.txt holds a GitHub token on line 200001",
    "staged.sh holds a GitHub token on line 1",
    "vendored/ is a git repository of its own",
    "video.bin is over 100 MiB",
    "wide.txt holds a GitHub token on line 1",
  ]);
  expect(filesOf(workspace, snapshot)).toEqual(["fixture.txt", "notes.md"]);
  expect(result.stderr).toContain(".env holds a GitHub token");
  expect(result.stdout + result.stderr).not.toContain(TOKEN);
});

test("a second restore undoes the first, and ignored and secret files stay", async () => {
  const workspace = repository({ ".gitignore": "*.log\n", "a.txt": "a" });
  workspace.write({ "a.txt": "saved", "bin/run": "#!/bin/sh" });
  chmodSync(join(workspace.root, "bin/run"), 0o755);
  symlinkSync("a.txt", join(workspace.root, "link"));
  const { snapshot } = await wip(workspace, "save");
  const untouched = { "run.log": "ignored", ".env": `T=${TOKEN}` };
  workspace.write(untouched);
  const saved = contentsOf(workspace.root);

  workspace.commit("Move on", { "a.txt": "later", bin: null, link: null, ".env": null });
  workspace.write({ ...untouched, bin: "now a file", "extra.txt": "only here" });
  const later = contentsOf(workspace.root);
  const restored = await wip(workspace, "restore");
  expect(restored).toMatchObject({
    snapshot,
    headMoved: true,
    staged: null,
    paths: ["a.txt", "bin", "bin/run", "extra.txt", "link"],
    checkpoint: {
      created: true,
      snapshot: { kind: "pre-restore", label: `before ${snapshot.commit.slice(0, 12)}` },
    },
  });
  expect(contentsOf(workspace.root)).toEqual(saved);
  expect(workspace.git("diff", "--cached")).toBe("");

  expect((await wip(workspace, "restore")).checkpoint.created).toBe(true);
  expect(contentsOf(workspace.root)).toEqual(later);
});

test.each([
  ["an ignored file", { ".git/info/exclude": "out", "out/a": "mine" }],
  ["an ignored file where a directory goes", { out: null, "./out": "mine", ".git/info/exclude": "out" }],
  [
    "an ignored file below a path that becomes a file",
    { "out/a": null, "out/a/x.log": "mine", ".git/info/exclude": "*.log" },
  ],
  ["a file that now holds a secret", { "out/a": `mine ${TOKEN}` }],
])("restore refuses to overwrite %s", async (_name, files) => {
  const workspace = repository();
  workspace.write({ "out/a": "saved", other: "saved" });
  const { snapshot, ref } = await wip(workspace, "save");
  workspace.write({ ...files, other: "later" });
  const before = contentsOf(workspace.root);
  await expect(wip(workspace, "restore")).rejects.toMatchObject({
    code: "wip-unsaved",
    message: expect.stringContaining("out"),
  });
  expect(contentsOf(workspace.root)).toEqual(before);
  expect(workspace.git("rev-parse", ref)).toBe(snapshot.commit);
});

test("an ignored file that is as the snapshot has it is no obstacle", async () => {
  const workspace = repository();
  workspace.write({ "a.log": "same", b: "saved" });
  await wip(workspace, "save");
  workspace.write({ ".git/info/exclude": "*.log", b: "later" });
  await wip(workspace, "restore");
  expect([workspace.read("a.log"), workspace.read("b")]).toEqual(["same", "saved"]);
});

test.each(["--assume-unchanged", "--skip-worktree"])(
  "an edit hidden by %s is not overwritten, and a save names it",
  async (flag) => {
    const workspace = repository({ config: "committed" });
    workspace.write({ config: "saved" });
    await wip(workspace, "save");
    workspace.git("checkout", "config");
    workspace.git("update-index", flag, "config");
    workspace.write({ config: "my own settings" });
    await refusal(wip(workspace, "restore"), "wip-unsaved");
    expect(workspace.read("config")).toBe("my own settings");
    expect((await wip(workspace, "save")).leftOut).toMatchObject([{ path: "config" }]);
  },
);

test("content that only the index holds is kept, and a merge's conflicts stop a restore", async () => {
  const workspace = repository({ a: "committed" });
  await wip(workspace, "save");
  workspace.write({ a: "staged" });
  workspace.git("add", "a");
  workspace.write({ a: "on disk" });
  const { staged, checkpoint } = await wip(workspace, "restore");
  expect(workspace.git("status", "--porcelain")).toBe("");
  expect(workspace.git("show", `${checkpoint.snapshot.commit}:a`)).toBe("on disk");
  workspace.git("gc", "--quiet", "--prune=now");
  await wip(workspace, "restore", { snapshot: staged.commit });
  expect(workspace.read("a")).toBe("staged");

  workspace.git("stash", "--quiet");
  workspace.commit("Other", { a: "other" });
  expect(() => workspace.git("stash", "pop")).toThrow();
  expect((await wip(workspace, "save")).created).toBe(true);
  await refusal(wip(workspace, "restore", { snapshot: staged.commit }), "wip-unsaved");
});

test("a declaration that was broken since can be restored", async () => {
  const workspace = repository({}, {});
  await wip(workspace, "save");
  workspace.write({ "chant.workspace.json": "{ half" });
  expect((await wip(workspace, "")).branches).toHaveLength(1);
  expect((await workspace.chant("workspace wip restore")).json().paths).toEqual(["chant.workspace.json"]);
});

test("each refusal has its code", async () => {
  const workspace = repository({}, { identity: { attribution: "identified" } });
  await refusal(wip(workspace, "restore"), "wip-none");
  for (const snapshot of ["HEAD", "nope", "@{upstream}", "--all"])
    await refusal(wip(workspace, "restore", { snapshot }), "wip-snapshot-unknown");
  for (const label of ["", "a\nChant-Wip-By: b", "x".repeat(201)])
    await refusal(wip(workspace, "save", { label }), "write-usage-invalid");
  await refusal(wip(workspace, "save", { by: "ines" }), "principal-unidentified");
  await refusal(wip(workspace, "push"), "wip-policy-none");

  const { snapshot } = await wip(workspace, "save", { by: "github:ines" });
  workspace.git("switch", "--quiet", "--create", "topic");
  await refusal(wip(workspace, "restore", { snapshot: snapshot.commit }), "wip-branch-other");
  workspace.git("switch", "--quiet", "--detach");
  await refusal(wip(workspace, "save"), "wip-no-branch");
  workspace.git("switch", "--quiet", "--orphan", "new");
  await refusal(wip(workspace, "save"), "wip-no-branch");
  await refusal(wip(createTestWorkspace(), "save"), "not-a-git-repository");
});

test("of saves at one moment, none is lost in silence", async () => {
  const workspace = repository();
  const results = await Promise.allSettled(["a", "b", "c"].map((label) => wip(workspace, "save", { label })));
  const { snapshots } = (await wip(workspace, "")).branches[0];
  expect(snapshots).toHaveLength(results.filter(({ status }) => status === "fulfilled").length);
  for (const { reason } of results.filter(({ status }) => status === "rejected"))
    expect(reason.code).toBe("wip-race");
});

test("it saves from a linked worktree, with no git identity, a broken declaration and a name that is not UTF-8", async () => {
  const workspace = repository({ "platform/chant.workspace.json": "{}" });
  workspace.git("config", "--remove-section", "user");
  workspace.git("worktree", "add", "--quiet", "-b", "topic", ".git/linked");
  const linked = join(workspace.root, ".git/linked");
  const latin1 = Buffer.concat([Buffer.from(`${linked}/caf`), Buffer.of(0xe9)]);
  writeFileSync(latin1, "old name");
  writeFileSync(Buffer.concat([latin1, Buffer.from(".env")]), TOKEN);

  const result = await workspace.chant("workspace wip save", { cwd: ".git/linked/platform" });
  expect(result).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("declaration-invalid") });
  expect(workspace.git("log", "-1", "--format=%an <%ae>", "refs/chant/wip/topic")).toBe(
    "chant <chant@localhost>",
  );
  expect(workspace.git("ls-tree", "--name-only", "refs/chant/wip/topic")).toBe('"caf\\351"\nplatform');
});

test("from any working tree to any other and back, every byte returns", async () => {
  const entry = fc.tuple(
    fc.constantFrom("a", "a/b", "a/b/c", "설정 1.md", "-x", "d/e\nf", "d", ":(top)*"),
    fc.constantFrom("one", "two\r\n", "\0\u00ff", "", "link"),
  );
  const tree = fc.array(entry, { maxLength: 5 });
  const workspace = repository();
  const lay = (entries) => {
    for (const name of readdirSync(workspace.root)) if (name !== ".git") workspace.write({ [name]: null });
    for (const [path, content] of entries) {
      if (
        contentsOf(workspace.root).some(
          ([other]) => `${path}/`.startsWith(`${other}/`) || other.startsWith(`${path}/`),
        )
      )
        continue;
      workspace.write({ [path]: content });
      if (content !== "link") continue;
      workspace.write({ [path]: null });
      symlinkSync("..", join(workspace.root, path));
    }
    return contentsOf(workspace.root);
  };

  const property = fc.asyncProperty(tree, tree, tree, async (committed, first, second) => {
    lay(committed);
    workspace.commit("Base");
    const saved = lay(first);
    await wip(workspace, "save");
    const later = lay(second);
    const { checkpoint } = await wip(workspace, "restore");
    expect(contentsOf(workspace.root)).toEqual(saved);
    await wip(workspace, "restore", { snapshot: checkpoint.snapshot.commit });
    expect(contentsOf(workspace.root)).toEqual(later);
  });
  await fc.assert(property, { seed: 8, numRuns: 15 });
}, 120_000);

test("a secret is left out of a file that HEAD has and git no longer tracks, and out of a text file", async () => {
  const workspace = repository({ ".env": "DB_PASSWORD=\n" });
  workspace.git("rm", "--quiet", "--cached", ".env");
  workspace.write({ ".env": "DB_PASSWORD=tr0ub4dor\n", "notes.txt": "DB_PASSWORD=tr0ub4dor\n" });
  const { leftOut, snapshot } = await wip(workspace, "save");
  expect(leftOut.map(({ path }) => path)).toEqual([".env", "notes.txt"]);
  expect(workspace.git("show", `${snapshot.commit}:.env`)).toBe("DB_PASSWORD=");
});

test("a restore refuses in the middle of a merge", async () => {
  const workspace = repository({ a: "a" });
  workspace.git("switch", "--quiet", "--create", "other");
  workspace.commit("Other", { b: "b" });
  workspace.git("switch", "--quiet", "main");
  workspace.git("merge", "--no-ff", "--no-commit", "other");
  await wip(workspace, "save");
  await refusal(wip(workspace, "restore"), "wip-unsaved");
  expect(workspace.git("diff", "--cached", "--name-only")).toBe("b");
});

test("files stay ignored when a restore takes their .gitignore away", async () => {
  const workspace = repository({ a: "a" });
  const { snapshot } = await wip(workspace, "save");
  workspace.write({ ".gitignore": "private*\n", "private [1]": "mine", "private/x": "mine" });
  await wip(workspace, "restore", { snapshot: snapshot.commit });
  expect(workspace.git("status", "--porcelain")).toBe("");
  const { checkpoint } = await wip(workspace, "restore");
  expect(workspace.git("ls-tree", "-r", "--name-only", checkpoint.snapshot.commit)).toBe("a");
  expect([workspace.read("private [1]"), workspace.read("private/x")]).toEqual(["mine", "mine"]);
});

test("the snapshots of a deleted branch make way for a branch below its name", async () => {
  const workspace = repository({ a: "a" });
  workspace.git("branch", "--move", "feat");
  const { snapshot } = await wip(workspace, "save");
  workspace.git("branch", "--move", "feat/x");
  expect(await wip(workspace, "save")).toMatchObject({ created: true, ref: "refs/chant/wip/feat/x" });
  expect(workspace.git("rev-parse", `refs/chant/wip-local/${snapshot.commit}`)).toBe(snapshot.commit);
});

test("a snapshot that is taken under an agent session names it", async () => {
  const workspace = createTestWorkspace({ declaration: null, git: true, env: { CHANT_AGENT: "builder" } });
  const { snapshot } = await wip(workspace, "save");
  workspace.write({ a: "new" });
  const { checkpoint } = await wip(workspace, "restore");
  for (const { commit } of [snapshot, checkpoint.snapshot])
    expect(workspace.git("log", "-1", "--format=%(trailers:key=Chant-Agent,valueonly)", commit)).toBe(
      "builder",
    );
});

function withFilters(attributes) {
  const workspace = repository({ ".gitattributes": `*.nb ${attributes}` });
  workspace.git("config", "filter.strip.clean", "sed /^OUT/d");
  workspace.git("config", "filter.rot.clean", "tr a-z n-za-m");
  workspace.git("config", "filter.rot.smudge", "tr a-z n-za-m");
  workspace.commit("Add", { "a.nb": "code\n" });
  return workspace;
}

test.each([
  ["filter=strip", "more\nOUT result\n", true],
  ["text", "mixed\r\nendings\n", true],
  ["ident", "$Id: mine $\n", true],
  ["text eol=crlf", "more\r\n", false],
  ["filter=rot", "more\n", false],
])("under %s, an undone restore returns every byte", async (attributes, content, isKept) => {
  const workspace = withFilters(attributes);
  await wip(workspace, "save");
  workspace.write({ "a.nb": content, 'dir/"né".nb': content });
  const before = contentsOf(workspace.root);
  const { paths } = await wip(workspace, "restore");
  expect(paths).toHaveLength(2);
  expect(workspace.git("for-each-ref", "refs/chant/wip-local/unfiltered") !== "").toBe(isKept);
  workspace.git("gc", "--quiet", "--prune=now");
  await wip(workspace, "restore");
  expect(contentsOf(workspace.root)).toEqual(before);
});

test("a checkpoint's unfiltered bytes replace others only once those are kept too", async () => {
  const workspace = withFilters("filter=strip");
  await wip(workspace, "save");
  workspace.write({ "a.nb": "more\nOUT first\n" });
  const { checkpoint } = await wip(workspace, "restore");
  workspace.write({ "a.nb": "more\nOUT second\n" });
  await wip(workspace, "restore", { snapshot: checkpoint.snapshot.commit });
  expect(workspace.read("a.nb")).toBe("more\nOUT first\n");
  await wip(workspace, "restore");
  expect(workspace.read("a.nb")).toBe("more\nOUT second\n");
});
