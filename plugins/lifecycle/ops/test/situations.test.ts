import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { addRemote, cloneOf, ledgerLines } from "../../../../test/support/ledger.ts";

const opFile = (steps, before = "") =>
  `import { gate, Op, phase, releasePlan, releaseRecord, shell, sourceArchive } from "@intentius/chant/op";\n${before}\n` +
  `export default Op({ name: "go", phases: [phase("A", [\n${steps}])] });\n`;

test("--json is one document, whatever a step prints, and a misspelt flag or Op is corrected", async () => {
  const workspace = createTestWorkspace({
    git: true,
    files: { "go.op.ts": opFile('shell("echo {; echo } >&2")') },
  });
  expect(JSON.parse((await workspace.chant("run go --json")).stdout).status).toBe("ok");
  expect((await workspace.chant("run go --gated-exti 0")).stderr).toContain("--gated-exit");
  await expect(workspace.host.run("run", { op: "goo" })).rejects.toMatchObject({
    remedy: "Did you mean go?",
  });
});

test("below the git root, an Op with an accented path is found past ignored and unreadable trees", async () => {
  const workspace = createTestWorkspace({
    git: true,
    declaration: null,
    files: {
      ".gitignore": "target\n",
      "platform/chant.workspace.json": {
        name: "p",
        schema: 1,
        members: [{ name: "app", dir: "app", kind: "design" }],
      },
      "platform/app/설정/café.op.ts": `\uFEFF${opFile('shell("true")')}`,
      "platform/app/target/go.op.ts": opFile(""),
    },
  });
  workspace.write({ "platform/app/data/a": "" });
  const cwd = join(workspace.root, "platform/app");
  chmodSync(join(cwd, "data"), 0);
  try {
    const { data } = await workspace.host.run("run list", {}, { cwd });
    expect(data).toMatchObject({ ops: [{ file: "platform/app/설정/café.op.ts" }], problems: [] });
    await workspace.host.run("run", { op: "go" }, { cwd });
    expect(ledgerLines(workspace.root, "_members/app/local/runs__go.jsonl")).toHaveLength(1);
  } finally {
    chmodSync(join(cwd, "data"), 0o755);
  }
});

test("an approval holds in a detached CRLF clone whose only remote is upstream, and in a worktree", async () => {
  const source = opFile(
    'tar, gate("ship", { plan: tar.out.digest })',
    'const tar = sourceArchive("site", { id: "tar" });',
  );
  const first = createTestWorkspace({ git: true, files: { "go.op.ts": source, "site/a.txt": "one\ntwo\n" } });
  const remote = addRemote(first);
  const approved = async () => {
    expect((await first.host.run("run", { op: "go" })).exitCode).toBe(3);
    await first.host.run("approve", { op: "go", gate: "ship" });
  };

  await approved();
  const clone = cloneOf(remote, {}, "--origin=upstream", "--config=core.autocrlf=true");
  clone.git("switch", "--quiet", "--detach");
  expect(clone.read("site/a.txt")).toContain("\r\n");
  expect((await clone.host.run("run", { op: "go" })).data).toMatchObject({ status: "ok", pushed: true });

  await approved();
  first.git("worktree", "add", "--quiet", "--detach", ".linked");
  expect((await first.host.run("run", { op: "go" }, { cwd: join(first.root, ".linked") })).exitCode).toBe(0);
});

test("status shows the gates and releases of an Op that is outside every member", async () => {
  const source = opFile(
    'plan, releaseRecord({ plan: plan.out.file, actor: "ci" }), gate("ship")',
    'const plan = releasePlan({ id: "plan", component: "site", env: "prod", gitSha: "abc" });',
  );
  const workspace = createTestWorkspace({ git: true, files: { "go.op.ts": source } });
  await workspace.chant("run go");
  expect((await workspace.chant("workspace status prod --json")).json()).toMatchObject({
    gates: [{ component: "go", name: "ship", state: "pending" }],
    environments: [{ releases: [{ component: "site" }] }],
  });
  expect((await workspace.chant("workspace status prod")).stdout).toContain("chant approve go ship");
});

test("an archive does not depend on the attributes of one clone", async () => {
  const source = opFile(
    'tar, gate("ship", { plan: tar.out.digest })',
    'const tar = sourceArchive("site", { id: "tar" });',
  );
  const files = { "go.op.ts": source, "site/a": "a\n", "site/b": "b\n" };
  const workspace = createTestWorkspace({ git: true, files });
  const digest = async () => (await workspace.chant("run go --json")).json().gate.planDigest;
  const plain = await digest();
  workspace.write({ ".git/info/attributes": "a export-ignore\n", ".git/mine": "b text eol=crlf\n" });
  workspace.git("config", "core.attributesFile", `${workspace.root}/.git/mine`);
  expect(await digest()).toBe(plain);
});
