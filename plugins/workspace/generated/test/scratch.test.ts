import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, lstatSync, readdirSync, symlinkSync, truncateSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { CLI } from "../../../../test/support/project.ts";
import { app, entry, runGenerators, scripted } from "./support.ts";

/** Bubblewrap would hide a mistake in the copy, so most tests do without it. */
const PLAIN = { plugins: { generated: { bubblewrap: false } } };
const FRESH = "echo fresh > out.txt";

const works = (program, ...args) => spawnSync(program, args).status === 0;
const testIf = (condition) => (condition ? test : test.skip);
const directoryWith = (files = {}) => createTestWorkspace({ declaration: null, files });
const link = ({ root }, path, target) => symlinkSync(target, join(root, path));
const manyFiles = (dir) =>
  Object.fromEntries(Array.from({ length: 1100 }, (_none, n) => [`${dir}/${n}`, ""]));

/** `$LOG` is a directory outside the checkout. */
function project(script, options = {}) {
  const log = directoryWith({ "tmp/": "" });
  const env = { LOG: log.root, TMPDIR: join(log.root, "tmp") };
  return { ...createTestWorkspace(scripted(script, { hostConfig: PLAIN, env, ...options })), log };
}

/** Any write changes a file's or its directory's change time. */
function stateOf(dir) {
  return readdirSync(dir).map((name) => {
    const stats = lstatSync(join(dir, name));
    // Git renews the time of a borrowed object that it would have written.
    const time = dir.includes("/.git/objects/") ? null : stats.ctimeMs;
    return [name, time, stats.size, stats.isDirectory() && stateOf(join(dir, name))];
  });
}

/** The errors of a check, which must leave everything below `watched` alone. */
async function errorsOf(workspace, { cwd = ".", watched = workspace.root, env } = {}) {
  const before = stateOf(watched);
  const result = await workspace.chant("workspace check --generated --json", { cwd, env });
  expect(stateOf(watched)).toEqual(before);
  const errors = result.json().declaration.diagnostics.filter(({ severity }) => severity === "error");
  return errors.map(({ ruleId, message, detail }) => `${ruleId} ${message} ${detail}`);
}

const DRIFT = [expect.stringMatching(/^WSP101 /)];

describe("the checkout is never written", () => {
  test.each([
    ["the main worktree", () => "."],
    ["a linked one", ({ log }) => join(log.root, "own")],
    ["a copy of a linked one", ({ log }) => join(log.root, "copied")],
  ])("nor is another worktree, from %s", async (_name, cwdOf) => {
    const workspace = project(`git worktree repair && git worktree list > $LOG/seen && ${FRESH}`);
    const own = join(workspace.log.root, "own");
    workspace.git("worktree", "add", own);
    workspace.git("worktree", "add", join(workspace.log.root, "sibling"));
    execFileSync("cp", ["-a", own, join(workspace.log.root, "copied")]);
    const pointers = () => ["own", "sibling"].map((name) => workspace.log.read(`${name}/.git`));
    const before = pointers();
    expect(await errorsOf(workspace, { cwd: cwdOf(workspace) })).toEqual([]);
    expect(pointers()).toEqual(before);
    expect(workspace.log.read("seen")).not.toContain("sibling");
  });

  test.each([true, false])("by a generator that tramples on everything (git: %s)", async (git) => {
    const script = `cat local.conf node_modules/dep/index > out.txt
      for f in local.conf node_modules/dep/index node_modules/.cache/x dist/x; do echo mine > $f; done
      git add -Af; git commit -qm x; git tag x; git stash; git gc -q --prune=now; rm -r dist ../chant.workspace.json`;
    const files = {
      ".gitignore": "local.conf\nnode_modules\ndist",
      "app/node_modules/.cache/x": "",
      "app/dist/x": "",
    };
    const workspace = project(script, { git, files });
    workspace.write({ "app/local.conf": "fre", "app/node_modules/dep/index": "sh\n" });
    expect(await errorsOf(workspace)).toEqual([]);
    expect(readdirSync(join(workspace.log.root, "tmp"))).toEqual([]);
  });

  test.each([
    ["a relative link", () => "../../lib"],
    ["an absolute link", ({ root }) => join(root, "lib")],
    ["a link that leaves and comes back", ({ root }) => `../../../${basename(root)}/lib`],
    [
      "a link to a link elsewhere",
      ({ root, log }) => {
        link(log, "global", join(root, "lib"));
        return join(log.root, "global");
      },
    ],
  ])("through %s, which leads to the copy", async (_name, targetOf) => {
    const script = "echo new > node_modules/lib/made; cat ../lib/made > out.txt";
    const workspace = project(script, { files: { "lib/made": "fresh\n", "app/node_modules/": "" } });
    link(workspace, "app/node_modules/lib", targetOf(workspace));
    expect(await errorsOf(workspace)).toEqual(DRIFT);
  });

  test("through a pnpm shim, a variable or an argument that holds its path", async () => {
    const workspace = project("");
    const generator = `tool ${workspace.root}/b`;
    workspace.write({
      "chant.workspace.json": { name: "w", schema: 1, members: [app([entry({ generator })])] },
      "node_modules/.bin/tool": `#!/bin/sh\ntouch "${workspace.root}/a" "$1" "$THIRD" && cat ../a ../b ../c && ${FRESH}`,
    });
    chmodSync(join(workspace.root, "node_modules/.bin/tool"), 0o755);
    expect(await errorsOf(workspace, { env: { THIRD: `${workspace.root}/c` } })).toEqual([]);
  });

  testIf(works("python3", "-c", "import venv"))(
    "through a virtual environment with an editable install",
    async () => {
      const main = "import pathlib\n(pathlib.Path(__file__).parent / '../app/out.txt').write_text('new')";
      const workspace = project("../.venv/bin/tool", {
        files: { ".gitignore": ".venv", "src/tool.py": main },
      });
      const venv = join(workspace.root, ".venv");
      execFileSync("python3", ["-m", "venv", "--without-pip", venv]);
      workspace.write({
        [`.venv/lib/${readdirSync(join(venv, "lib"))[0]}/site-packages/tool.pth`]: `${workspace.root}/src\n`,
        ".venv/bin/tool": `#!${venv}/bin/python\nimport tool`,
      });
      chmodSync(join(venv, "bin/tool"), 0o755);
      expect(await errorsOf(workspace)).toEqual(DRIFT);
    },
  );

  test("when the file is a link that leads out of it", async () => {
    const workspace = project("echo new > out.txt");
    workspace.log.write({ theirs: "theirs" });
    workspace.write({ "app/out.txt": null });
    link(workspace, "app/out.txt", join(workspace.log.root, "theirs"));
    expect(await errorsOf(workspace)).toEqual([expect.stringMatching(/^WSP103 .*outside the checkout/)]);
    expect(workspace.log.read("theirs")).toBe("theirs");
  });

  test("when the temporary directory is inside it", async () => {
    const workspace = project(FRESH, { files: { "tmp/": "" } });
    expect(await errorsOf(workspace, { env: { TMPDIR: join(workspace.root, "tmp") } })).toEqual([]);
  });

  const hardCoded = (options) => {
    const workspace = project("", options);
    workspace.write({ "app/gen.sh": `git log -1 && echo new > ${workspace.root}/app/out.txt` });
    return workspace;
  };

  testIf(works("bwrap", "--dev-bind", "/", "/", "true"))(
    "by an absolute path, under bubblewrap",
    async () => {
      expect(await errorsOf(hardCoded({ hostConfig: undefined }))).toEqual(DRIFT);
    },
  );

  test("by an absolute path that one of its files holds, without bubblewrap", async () => {
    expect(await errorsOf(hardCoded())).toEqual(DRIFT);
  });

  test("and a generator that gets past the copy fails, with nothing lost", async () => {
    const script = 'cd "$(cat "$LOG/root")"; echo new > app/out.txt; rm notes; touch run.log';
    const workspace = project(script, { files: { ".gitignore": "*.log" } });
    workspace.write({ notes: "uncommitted" });
    workspace.log.write({ root: workspace.root });
    expect(await runGenerators(workspace)).toMatchObject([
      { ruleId: "WSP103", message: expect.stringContaining("app/out.txt, notes changed in the checkout") },
    ]);
    const [kept] = readdirSync(join(workspace.root, ".git/chant/generated"));
    const contents = ["app/out.txt", `.git/chant/generated/${kept}/before/notes`].map(workspace.read);
    expect(contents).toEqual(["fresh\n", "uncommitted"]);
  });

  test("and so does one that replaces an ignored file there, though a log may grow", async () => {
    const script = `${FRESH}; cd "$(cat "$LOG/root")"; echo new > local.env; echo more >> run.log`;
    const workspace = project(script, { files: { ".gitignore": "*.log\n*.env" } });
    workspace.write({ "local.env": "mine", "run.log": "so far" });
    workspace.log.write({ root: workspace.root });
    expect(await runGenerators(workspace)).toMatchObject([
      { ruleId: "WSP103", message: expect.stringContaining(": local.env changed in the checkout") },
    ]);
    const [kept] = readdirSync(join(workspace.root, ".git/chant/generated"));
    expect(workspace.read(`.git/chant/generated/${kept}/before/local.env`)).toBe("mine");
  });

  test("and one that changes an ignored tree there, however large", async () => {
    const script = `${FRESH}; cd "$(cat "$LOG/root")"; echo x > small/a; rm large/7; echo x > large/app.log; echo x | tee large/new >> large/run.log`;
    const workspace = project(script, { files: { ".gitignore": "small\nlarge" } });
    workspace.write({
      "small/a": "mine",
      ...manyFiles("large"),
      "large/7": "mine",
      "large/app.log": "so far",
    });
    workspace.log.write({ root: workspace.root });
    expect(await runGenerators(workspace)).toMatchObject([
      { ruleId: "WSP103", message: expect.stringContaining(": large/7, large/app.log, small/a changed") },
    ]);
    const [kept] = readdirSync(join(workspace.root, ".git/chant/generated"));
    expect(workspace.read(`.git/chant/generated/${kept}/before/large/7`)).toBe("mine");
  });

  testIf(works("bwrap", "--dev-bind", "/", "/", "true")).each([
    ["reads", "cat node_modules/dep/word > out.txt", [], "\n"],
    ["writes", "echo new > node_modules/dep/word; cat node_modules/dep/word > out.txt", DRIFT, "\n\n"],
  ])("when it %s installed packages that the sandbox lends it", async (_name, script, errors, runs) => {
    const workspace = project(`echo >> "$LOG/runs"; ${script}`, {
      hostConfig: undefined,
      files: { ".gitignore": "node_modules", "app/node_modules/dep/word": "fresh\n" },
    });
    workspace.write({ "app/node_modules/large": "" });
    truncateSync(join(workspace.root, "app/node_modules/large"), 17 * 1024 * 1024);
    expect([await errorsOf(workspace), workspace.log.read("runs")]).toEqual([errors, runs]);
  });
});

describe("a generator sees what it would in the checkout", () => {
  const GIT_SCRIPT = `git diff-index --quiet HEAD && git -C ../sub diff-index --quiet HEAD &&
    git describe --tags > out.txt && git tag new && git -C ../sub commit -q --allow-empty -m x`;

  function withSubmodule() {
    const workspace = project(GIT_SCRIPT);
    const origin = createTestWorkspace({ declaration: null, files: { file: "x" }, git: true });
    workspace.git("-c", "protocol.file.allow=always", "submodule", "add", origin.root, "sub");
    workspace.commit("Add it");
    workspace.git("tag", "fresh");
    return workspace;
  }
  const env = Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, "Test"],
      [`GIT_${role}_EMAIL`, "test@example.com"],
    ]),
  );

  test("history, tags, a clean index and a submodule", async () => {
    const workspace = withSubmodule();
    // Git goes by whole seconds, and looks again at a file that is as young as the index.
    await sleep(1100);
    workspace.git("status");
    workspace.git("-C", "sub", "status");
    expect(await errorsOf(workspace, { env })).toEqual([]);
  });

  test("the same in a linked worktree", async () => {
    const workspace = withSubmodule();
    const cwd = join(workspace.log.root, "linked");
    workspace.git("worktree", "add", cwd);
    workspace.git("-C", cwd, "-c", "protocol.file.allow=always", "submodule", "update", "--init");
    expect(await errorsOf(workspace, { cwd, env })).toEqual([]);
  });

  test("files above the workspace, and beside the checkout", async () => {
    const beside = directoryWith({ end: "sh\n" });
    const files = {
      start: "fre",
      "ws/chant.workspace.json": { name: "w", schema: 1, members: [app([entry()])] },
      "ws/app/gen.sh": `cat ../../start ../../../${basename(beside.root)}/end > out.txt`,
      "ws/app/out.txt": "fresh\n",
    };
    expect(
      await errorsOf(createTestWorkspace({ declaration: null, files, git: true }), { cwd: "ws" }),
    ).toEqual([]);
  });

  test("the times that make goes by, and its own directory's path", async () => {
    const workspace = project("[ gen.sh -ot later ] && pwd -P > out.txt");
    await sleep(20);
    workspace.write({ "app/later": "", "app/out.txt": `${workspace.root}/app\n` });
    expect(await errorsOf(workspace)).toEqual([]);
  });

  test.each([
    [
      "in place",
      "echo x > input; echo x > ../b/out.txt; echo x >> ../node_modules/dep/file; touch new; git tag t",
    ],
    ["by replacing directories", "rm -r ../node_modules/dep dir; mkdir ../node_modules/dep; ln -s $LOG dir"],
    ["by moving one", "mv ../node_modules ../moved; echo x > ../moved/dep/file; chmod 0 dir"],
    ["in more files than are followed singly", "seq 20000 | (cd dir; xargs touch); echo x > input"],
  ])("nothing of what an earlier one did %s", async (_name, mischief) => {
    const look = "cat ../a/input ../node_modules/dep/file out.txt; ls ../a ../a/dir; git tag";
    const seen = "input\nfile\n../a:\ndir\ninput\nout.txt\n\n../a/dir:\nkept\n";
    const files = {
      ".gitignore": "node_modules",
      "a/input": "input\n",
      "a/out.txt": "",
      "a/dir/kept": "",
      "b/out.txt": "",
      "node_modules/dep/file": "file\n",
      "c1/out.txt": seen,
      "c2/out.txt": seen,
      "d/out.txt": "",
      "look.sh": `seen=$(cd ../b; ${look}); echo "$seen" > out.txt`,
      "mischief.sh": `: > out.txt; cd ../a; ${mischief}`,
    };
    const runs = (name, script) => app([entry({ generator: `sh ../${script}.sh ${name}` })], name);
    const members = [runs("a", "mischief"), runs("c1", "look"), runs("d", "mischief"), runs("c2", "look")];
    const workspace = project("", { declaration: { members }, files });
    workspace.log.write({ kept: "" });
    expect(await errorsOf(workspace)).toEqual([]);
    expect(workspace.log.exists("kept")).toBe(true);
  });
});

describe("a large ignored directory or file", () => {
  function withLarge(script, options) {
    const workspace = project(`echo >> $LOG/runs; ${script}`, {
      files: { ".gitignore": "target\ndump" },
      hostConfig: { plugins: { generated: { bubblewrap: false, leaveOut: ["target/", "dump"] } } },
      ...options,
    });
    workspace.write({ ...manyFiles("target/debug"), "target/debug/7": "new\n", dump: "new\n" });
    truncateSync(join(workspace.root, "dump"), 20_000_000);
    return workspace;
  }

  test.each([true, false])("is not copied for a generator that leaves it alone (git: %s)", async (git) => {
    const workspace = withLarge("du -sk $(dirname $PWD)/dump > $LOG/size; echo new > out.txt", { git });
    expect(await errorsOf(workspace)).toEqual(DRIFT);
    expect(workspace.log.read("runs")).toBe("\n");
    expect(Number.parseInt(workspace.log.read("size"))).toBe(0);
  });

  testIf(works("bwrap", "--dev-bind", "/", "/", "true"))("needs no naming under bubblewrap", async () => {
    const workspace = withLarge("echo new > out.txt", { hostConfig: {} });
    truncateSync(join(workspace.root, "dump"), 5 * 1024 ** 3);
    expect(await errorsOf(workspace)).toEqual(DRIFT);
  });

  test("stops the check if it is too large to keep safe, and is not named", async () => {
    const workspace = withLarge("echo new > out.txt", { hostConfig: PLAIN });
    truncateSync(join(workspace.root, "dump"), 5 * 1024 ** 3);
    const { exitCode, stdout, stderr } = await workspace.chant("workspace check --generated");
    expect([exitCode, stdout + stderr]).toEqual([
      1,
      expect.stringMatching(/dump, the ignored files[^]*leaveOut/),
    ]);
    expect(workspace.log.exists("runs")).toBe(false);
  });

  test.each([
    ["reads it if it can", "cat ../target/debug/7 > x && mv x out.txt; true"],
    ["searches it", "find .. -name 7 -path '*debug*' | grep -q . && echo new > out.txt; true"],
    ["reads the file", "head -c 4 ../dump | grep -q new && echo new > out.txt; true"],
    ["writes in it", "echo x > ../target/debug/7 && echo new > out.txt"],
  ])("is copied for one that %s", async (_name, script) => {
    const workspace = withLarge(script);
    expect(await errorsOf(workspace)).toEqual(DRIFT);
    expect(workspace.log.read("runs")).toBe("\n\n");
  });

  test("is there from the start if it is a declared source, or holds installed packages", async () => {
    const generated = [entry({ sources: ["target/debug/7"] })];
    const workspace = withLarge("cat ../target/debug/7 ../node_modules/a/1 > out.txt", { generated });
    workspace.write({ ...manyFiles("node_modules/a"), ".gitignore": "target\ndump\nnode_modules" });
    expect(await errorsOf(workspace)).toEqual(DRIFT);
    expect(workspace.log.read("runs")).toBe("\n");
  });

  const MOUNT = 'mount -t tmpfs -o noatime none "$TMPDIR"';
  testIf(works("unshare", "-Urm", "true"))(
    "is copied after a bad verdict, where reads leave no trace",
    () => {
      const workspace = withLarge("cat ../target/debug/7 > out.txt");
      workspace.write({ "app/out.txt": "new\n" });
      const args = [
        "-Urm",
        "sh",
        "-c",
        `${MOUNT} && "$@"`,
        "sh",
        process.execPath,
        CLI,
        "workspace",
        "check",
        "--generated",
      ];
      const { status } = spawnSync("unshare", args, { cwd: workspace.root, env: workspace.env });
      expect([status, workspace.log.read("runs")]).toEqual([0, "\n\n"]);
    },
  );
});

describe("while a generator runs", () => {
  async function start() {
    const wait = "touch $LOG/started; until [ -e $LOG/go ]; do sleep 0.05; done";
    const workspace = project(`echo half > out.txt; ${wait}; ${FRESH}`, { files: { notes: "old" } });
    const before = stateOf(workspace.root);
    const options = { cwd: workspace.root, env: workspace.env, stdio: "ignore" };
    const child = spawn(process.execPath, [CLI, "workspace", "check", "--generated"], options);
    while (!workspace.log.exists("started")) await sleep(20);
    return { workspace, before, child, copies: () => readdirSync(join(workspace.log.root, "tmp")) };
  }

  test("a file that you save keeps your edit", async () => {
    const { workspace, child } = await start();
    workspace.write({ notes: "mine" });
    workspace.log.write({ go: "" });
    await once(child, "exit");
    expect(workspace.read("notes")).toBe("mine");
  });

  test("an interrupt removes the copy", async () => {
    const { child, copies } = await start();
    child.kill("SIGINT");
    expect([(await once(child, "exit"))[1], copies()]).toEqual(["SIGINT", []]);
  });

  test("a kill leaves nothing in the checkout, and the next run removes the private copy", async () => {
    const { workspace, before, child, copies } = await start();
    child.kill("SIGKILL");
    await once(child, "exit");
    expect(stateOf(workspace.root)).toEqual(before);
    expect(lstatSync(join(workspace.log.root, "tmp", copies()[0])).mode & 0o777).toBe(0o700);
    workspace.log.write({ go: "" });
    expect([await errorsOf(workspace), copies()]).toEqual([[], []]);
  });
});

test("a hand edit is drift for a generator that goes by dates, and generate undoes it", async () => {
  const workspace = project("[ out.txt -nt in.txt ] || cp in.txt out.txt");
  workspace.commit("Source", { "app/in.txt": "fresh\n" });
  await sleep(20);
  workspace.commit("Edit", { "app/out.txt": "edited\n" });
  expect((await workspace.host.run("workspace check", { generated: true })).exitCode).toBe(1);
  await workspace.host.run("workspace generate");
  expect(workspace.read("app/out.txt")).toBe("fresh\n");
});
