import { describe, expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { hasProgram } from "../../../../test/support/project.ts";
import { makeKey } from "../../../../test/support/signing.ts";
import { opsFile } from "./support.ts";

const GATE = 'gate("ship", { timeout: "1h" })';
const DEPLOY = 'shell("touch $HOME/deployed")';
const BUILD = 'shell("true")';

const declaration = (...members) => ({
  name: "w",
  schema: 1,
  members: members.map(([name, dir = name]) => ({ name, dir, kind: "design" })),
  identity: { gates: { ship: {} } },
});

/** The workspace is in `platform`, and its member `ops` deploys behind a signed gate. */
function start(ops = { go: `${BUILD}, ${GATE}, ${BUILD}, ${DEPLOY}` }) {
  const workspace = createTestWorkspace({
    git: true,
    declaration: null,
    files: {
      "platform/chant.workspace.json": declaration(["ops"], ["docs"]),
      "platform/ops/go.op.ts": opsFile(ops),
      "platform/docs/go.op.ts": opsFile({ go: BUILD }),
    },
  });
  workspace.git("switch", "--quiet", "--create", "topic");
  const run = (cwd, op = "go") => workspace.chant(`run ${op} --json`, { cwd, env: { HOME: workspace.root } });
  return { ...workspace, run };
}

describe("a step that base puts behind a signed gate stays there", () => {
  const gone = { "platform/ops": null };
  test.each([
    [
      "the gate is moved after it",
      "platform/ops",
      { "platform/ops/go.op.ts": opsFile({ go: `${DEPLOY}, ${GATE}` }) },
    ],
    [
      "it is copied with an empty env",
      "platform/docs",
      { "platform/docs/go.op.ts": opsFile({ go: DEPLOY.replace(")", ", { env: {} })") }), ...gone },
    ],
    [
      "the gate is renamed",
      "platform/ops",
      { "platform/ops/go.op.ts": opsFile({ go: `gate("ok"), ${DEPLOY}` }) },
    ],
    [
      "it is moved to onFailure",
      "platform/ops",
      {
        "platform/ops/go.op.ts": opsFile({
          go: [`shell("false"), ${GATE}`, `onFailure: [phase("B", [${DEPLOY}])]`],
        }),
      },
    ],
    [
      "it is moved to a dependency",
      "platform/ops",
      { "platform/ops/go.op.ts": opsFile({ go: [GATE, 'depends: ["early"]'], early: DEPLOY }) },
    ],
    ["the Op is renamed", "platform/ops", { "platform/ops/go.op.ts": opsFile({ other: DEPLOY }) }, "other"],
    [
      "it is copied to another member",
      "platform/docs",
      { "platform/docs/go.op.ts": opsFile({ go: DEPLOY }) },
    ],
    [
      "the member is moved, and the step edited",
      "platform/deploy",
      {
        ...gone,
        "platform/deploy/go.op.ts": opsFile({ go: 'shell("touch  $HOME/deployed")' }),
        "platform/chant.workspace.json": declaration(["ops", "deploy"]),
      },
    ],
    [
      "the member and the Op are renamed",
      "platform/deploy",
      {
        ...gone,
        "platform/deploy/x.op.ts": opsFile({ other: DEPLOY }),
        "platform/chant.workspace.json": declaration(["deploy"]),
      },
      "other",
    ],
    [
      "the Op leaves the workspace",
      ".",
      { ...gone, "platform/docs": null, "go.op.ts": opsFile({ go: `${GATE}, ${DEPLOY}` }) },
    ],
    ["the Op is run from outside its workspace", ".", { "platform/docs": null }],
  ])("when %s", async (_name, cwd, files, op = "go") => {
    const workspace = start();
    workspace.commit("Shed it", files);
    expect((await workspace.run(cwd, op)).json().error).toMatchObject({
      code: "op-invalid",
      message: expect.stringContaining('the gate "ship" at base'),
    });
    expect(workspace.exists("deployed")).toBe(false);
  });

  test("when the gate is a dependency's, and the branch drops that", async () => {
    const workspace = start({ go: [DEPLOY, 'depends: ["ask"]'], ask: GATE });
    workspace.write({ "platform/ops/go.op.ts": opsFile({ go: DEPLOY, ask: GATE }) });
    expect((await workspace.run("platform/ops")).json().error.code).toBe("op-invalid");
  });
});

const REWORDED = 'shell("touch  $HOME/deployed")';
test.each([
  ["before the gate", { go: `${REWORDED}, ${GATE}, ${DEPLOY}` }],
  ["in onFailure", { go: [`${BUILD}, ${GATE}, ${DEPLOY}`, `onFailure: [phase("B", [${REWORDED}])]`] }],
  ["in a dependency", { go: [`${GATE}, ${DEPLOY}`, 'depends: ["early"]'], early: REWORDED }],
  ["in a renamed Op", { other: `${REWORDED}, ${GATE}, ${DEPLOY}` }],
])("a branch can't add a step %s", async (_name, ops) => {
  const workspace = start();
  workspace.write({ "platform/ops/go.op.ts": opsFile(ops) });
  expect((await workspace.run("platform/ops", Object.keys(ops)[0])).json().error).toMatchObject({
    code: "op-invalid",
    message: expect.stringContaining('can run before the gate "ship"'),
  });
  expect(workspace.exists("deployed")).toBe(false);
});

test("a branch may move a member and add steps behind the gate, and gets base's timeout", async () => {
  const workspace = start();
  workspace.commit("Move", {
    "platform/ops": null,
    "platform/deploy/go.op.ts": opsFile({
      go: `${BUILD}, gate("ship", { timeout: "9d" }), shell("echo new"), ${DEPLOY}`,
    }),
    "platform/docs/more.op.ts": opsFile({ more: BUILD }),
    "platform/chant.workspace.json": declaration(["ops", "deploy"], ["docs"]),
  });
  const { gate } = (await workspace.run("platform/deploy")).json();
  expect(Date.parse(gate.expiresAt) - Date.parse(gate.since)).toBe(3_600_000);
  expect((await workspace.run("platform/docs", "more")).exitCode).toBe(0);
});

(hasProgram("ssh-keygen") ? describe : describe.skip)("a signed approval (needs ssh-keygen)", () => {
  const PLAN = `sha256:${"a".repeat(64)}`;
  const ask = `gate("ship", { plan: "${PLAN}" })`;
  const write = (word) => `shell("echo ${word} > deployed")`;

  test.each([
    ["its own Op", (word) => ({ go: `${ask}, ${write(word)}` }), "go"],
    ["an Op that depends on it", (word) => ({ go: [write(word), 'depends: ["ask"]'], ask }), "ask"],
  ])("covers the steps of %s", async (_name, ops, op) => {
    const key = makeKey();
    const workspace = createTestWorkspace({
      git: true,
      declaration: declaration(),
      files: { "go.op.ts": opsFile(ops("base")), ".chant/allowed_signers": key.line("github:ines") },
    });
    const run = async (word) => {
      workspace.write({ "go.op.ts": opsFile(ops(word)) });
      return (await workspace.chant("run go --json")).json();
    };
    const approve = () => workspace.chant(`approve ${op} ship --actor github:ines --sign ${key.file}`);

    expect((await run("base")).gate.planDigest).toBe(PLAN);
    await approve();
    expect((await run("edited")).status).toBe("gated");
    await approve();
    expect((await run("again")).status).toBe("gated");
    expect(workspace.exists("deployed")).toBe(false);
    await approve();
    expect((await run("again")).status).toBe("ok");
    expect(workspace.read("deployed")).toBe("again\n");
  });

  const script = (word) => ({ "deploy.sh": `echo ${word} > "$HOME/deployed"` });
  function scripted(steps) {
    const key = makeKey();
    const files = {
      "go.op.ts": opsFile({ go: `${steps}, shell("sh deploy.sh")` }),
      ".chant/allowed_signers": key.line("github:ines"),
      ".gitignore": "*.log",
      ...script("base"),
    };
    const workspace = createTestWorkspace({ git: true, declaration: declaration(), files });
    const home = createTestWorkspace({ declaration: null });
    return {
      ...workspace,
      home,
      run: async () => (await workspace.chant("run go --json", { env: { HOME: home.root } })).json(),
      approve: () => workspace.chant(`approve go ship --actor github:ines --sign ${key.file}`),
    };
  }
  const overlooked = (workspace) => {
    workspace.git("update-index", "--assume-unchanged", "deploy.sh");
    workspace.write(script("edited"));
  };
  const onBranch = (workspace) => {
    workspace.git("switch", "--quiet", "--create", "topic");
    workspace.commit("Edit", script("edited"));
  };

  test.each([
    ["an edit of a script", ask, (workspace) => workspace.write(script("edited"))],
    ["a branch's commit", ask, onBranch],
    ["an edit that git is told to overlook", ask, overlooked],
    ["a new file", ask, (workspace) => workspace.write({ "hooks/new.sh": "" })],
    ["a new file, at a gate with no plan", GATE, (workspace) => workspace.write({ "new.sh": "" })],
  ])("does not cover %s that came after it", async (_name, gate, change) => {
    const workspace = scripted(gate);
    await workspace.run();
    await workspace.approve();
    change(workspace);
    expect([(await workspace.run()).status, workspace.home.exists("deployed")]).toEqual(["gated", false]);
    await workspace.approve();
    expect((await workspace.run()).status).toBe("ok");
  });

  test("of a plan outlasts ignored files, the run's own outputs and new commits at base", async () => {
    const workspace = scripted(`activity("sourceArchive", { path: "." }), ${ask}`);
    expect((await workspace.run()).gate.planDigest).toBe(PLAN);
    await workspace.approve();
    workspace.git("commit", "--quiet", "--allow-empty", "--message", "More");
    workspace.write({ "run.log": "" });
    expect((await workspace.run()).status).toBe("ok");
  });
});
