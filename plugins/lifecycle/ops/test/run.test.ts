import { expect, test } from "@jest/globals";
import { assertMatchesSchema, createTestWorkspace } from "chant-host/testing";
import { ledgerLines } from "../../../../test/support/ledger.ts";

const IMPORTS =
  `import { activity, ConvergeOp, effect, eq, gate, gt, Op, phase, ` +
  `releasePlan, releaseRecord, report, run, shell, sourceArchive, when } from "@intentius/chant/op";\n`;
const opFile = (steps, { before = "", more = "" } = {}) =>
  `${IMPORTS}${before}\nexport default Op({ name: "go", phases: [\n${steps}\n], ${more} });`;

function start(source, options = {}) {
  const workspace = createTestWorkspace({
    git: true,
    env: { USER: "ines" },
    ...options,
    files: { "go.op.ts": source, ...options.files },
  });
  const run = (input = {}, runOptions = {}) => workspace.host.run("run", { op: "go", ...input }, runOptions);
  const approve = (actor = "ines") => workspace.host.run("approve", { op: "go", gate: "ship", actor });
  return { ...workspace, run, approve };
}

const statuses = ({ phases }) =>
  phases.map(({ name, steps }) => `${name}: ${steps.map(({ status }) => status).join(" ")}`);

test("outputs reach later steps as text, and progress is shown", async () => {
  const before = `const a = shell("cat value.json", { id: "a", json: true });`;
  const steps = `phase("One", [a]), phase("Two", [shell('echo "got $V"', { env: { V: a.out.json.path } }), shell("true")], { parallel: true })`;
  const workspace = start(opFile(steps, { before }), { files: { "value.json": { path: "$(false) é" } } });
  const notes = [];
  const { data, exitCode } = await workspace.run(
    {},
    { terminal: { note: (line) => notes.push(line.trim()) } },
  );
  await assertMatchesSchema("run", data);
  expect([exitCode, ...statuses(data)]).toEqual([0, "One: ok", "Two: ok ok"]);
  expect(notes).toContain("got $(false) é");
  expect(ledgerLines(workspace.root, "local/runs__go.jsonl")).toMatchObject([{ id: data.id, status: "ok" }]);
});

test("a failure skips the rest, runs onFailure, and keeps output off the ledger", async () => {
  const steps = `phase("A", [shell("echo hunter$((1+1)) >&2; exit 7"), shell("touch no")]), phase("B", [shell("touch no")])`;
  const workspace = start(opFile(steps, { more: `onFailure: [phase("Undo", [shell("touch undone")])]` }));
  const { data, exitCode } = await workspace.run();
  expect([exitCode, ...statuses(data)]).toEqual([1, "A: fail skipped", "B: skipped", "Undo: ok"]);
  expect([workspace.exists("no"), workspace.exists("undone")]).toEqual([false, true]);
  expect(JSON.stringify(data)).toContain("status 7");
  expect(JSON.stringify(data)).not.toContain("hunter2");
});

test("an approval outlives a failed run, and is spent by the one that succeeds", async () => {
  const source = opFile(`phase("A", [gate("ship"), shell("test -f ready")])`);
  const workspace = start(source, { env: { GITHUB_STEP_SUMMARY: "summary.md" } });
  const gated = await workspace.run();
  await assertMatchesSchema("run", gated.data);
  expect(gated).toMatchObject({
    exitCode: 3,
    data: { status: "gated", gate: { approve: "chant approve go ship" } },
  });
  expect(workspace.read("summary.md")).toContain("chant approve go ship");
  await workspace.approve();
  expect((await workspace.run()).exitCode).toBe(1);
  workspace.write({ ready: "" });
  expect((await workspace.run()).exitCode).toBe(0);
  expect((await workspace.run({ gatedExit: "9" })).exitCode).toBe(9);
});

test("a branch can't lower a quorum, or drop its gate", async () => {
  const workspace = start(opFile(`phase("A", [gate("ship", { approval: { quorum: { count: 2 } } })])`));
  workspace.git("switch", "--quiet", "--create", "topic");
  workspace.commit("Lower it", { "go.op.ts": opFile(`phase("A", [gate("ship")])`) });
  await workspace.run();
  await workspace.approve();
  expect((await workspace.run()).data.gate).toMatchObject({ approvals: 1, needed: 2 });
  workspace.commit("Drop it", { "go.op.ts": null, "moved.op.ts": opFile("") });
  await expect(workspace.run()).rejects.toMatchObject({ code: "op-invalid" });
});

test("a lowered quorum takes a new request, so no run passes while status says pending", async () => {
  const asking = (count) =>
    opFile(`phase("A", [gate("ship", { approval: { quorum: { count: ${count} } } })])`);
  const workspace = start(asking(3));
  await workspace.run();
  await workspace.approve();
  workspace.commit("Lower it", { "go.op.ts": asking(1) });
  expect((await workspace.run()).data.gate).toMatchObject({ approvals: 0, needed: 1 });
  await workspace.approve();
  expect((await workspace.run()).data.status).toBe("ok");
});

const RELEASE = `const tar = sourceArchive("site", { id: "tar" });
const plan = releasePlan({ id: "plan", component: "site", env: "prod", gitSha: tar.out.commit, content: { tar: tar.out.digest } });`;

test("a release is recorded once, with its plan, from what is committed", async () => {
  const steps = `phase("A", [tar, plan, releaseRecord({ plan: plan.out.file })])`;
  const workspace = start(opFile(steps, { before: RELEASE }), { files: { "site/a": "1" } });
  await workspace.run();
  workspace.write({ "site/a": "uncommitted" });
  await workspace.run();
  const releases = ledgerLines(workspace.root, "prod/releases.jsonl");
  expect(releases).toMatchObject([
    { component: "site", actor: "ines", gitSha: workspace.git("rev-parse", "HEAD") },
  ]);
  expect(ledgerLines(workspace.root, `_plans/${releases[0].digest}.json`)).toMatchObject([
    { tar: expect.stringMatching(/^sha256:/) },
  ]);
});

test.each([
  [
    "an edited plan",
    `shell('sed -i.bak s/site/evil/ "$F"', { env: { F: plan.out.file } }), releaseRecord({ plan: plan.out.file })`,
    "has changed",
  ],
  [
    "a gate that was not passed",
    `releaseRecord({ plan: plan.out.file, approval: { op: "go", gate: "ship" } })`,
    "has not passed",
  ],
  ["a misspelt output", `releaseRecord({ plan: plan.out.flie })`, "plan.out.flie has no value"],
  ["an output that would lose digits", `shell("echo 9007199254740993", { json: true })`, "lose digits"],
  ["a step that takes too long", `shell("sleep 30", { timeout: "50ms" })`, "took over 50ms"],
])("the run fails for %s", async (_name, steps, message) => {
  const workspace = start(opFile(`phase("A", [tar, plan, ${steps}])`, { before: RELEASE }), {
    files: { "site/a": "1" },
  });
  expect((await workspace.run()).data.phases[0].steps.at(-1).error).toContain(message);
});

const invalid = start(opFile(""));
test.each([
  [`phase("A", [activity("helmInstall")])`, /no enabled plugin runs "helmInstall"/],
  [`phase("A", [gate("g")], { parallel: true })`, /parallel phase/],
  [`phase("A", [gate("g", { timeout: "soon" })])`, /duration/],
  [`phase("A", [gate("g", { aproval: {} })])`, /aproval/],
  [`phase("A", [shell("b", { env: { V: a.out.stdout } }), a])`, /no earlier step/],
  [`phase("A", [a, a])`, /has the id "a" too/],
  ["phase('A', [a, shell(`echo ${a.out.stdout}`)])", /pass it whole/],
  [`phase("A", [a, shell("b", { cdw: "x" })])`, /cdw/],
  [`phase("A", [a, releasePlan({ component: a.out.stdout, gitSha: a.out.stdout })])`, /env/],
  [`phase("A", [a, shell("b", { profile: "quick" })])`, /no profile "quick"/],
  [`phase("A", [effect({})])`, /not supported/],
])("%s is refused before anything runs", async (steps, message) => {
  invalid.write({ "go.op.ts": opFile(steps, { before: `const a = shell("touch ran", { id: "a" });` }) });
  await expect(invalid.run()).rejects.toMatchObject({
    message: expect.stringMatching(message),
    location: { file: "go.op.ts" },
  });
  expect(invalid.exists("ran")).toBe(false);
});

test("a field that a run does not act on is named, once", async () => {
  const steps = `phase("A", [activity("shellCmd", { cmd: "true" }, { colour: 1 }), activity("shellCmd", { cmd: "true" }, { colour: 2 })])`;
  const workspace = start(opFile(steps, { more: `\nschedule: { cron: "0 * * * *" }` }));
  const notes = [];
  expect((await workspace.run({}, { terminal: { note: (line) => notes.push(line) } })).exitCode).toBe(0);
  expect(notes.filter((line) => line.startsWith("warning"))).toEqual(
    [/go.op.ts:6:\d+: schedule has no/, /colour has no/].map((text) => expect.stringMatching(text)),
  );
  const { data, exitCode } = await workspace.host.run("run list");
  await assertMatchesSchema("run-list", data);
  expect([exitCode, data.ops[0].warnings.length]).toEqual([0, 2]);
});

test("an Op is approved before its first run, and --env means nothing to it", async () => {
  const plan = `sha256:${"a".repeat(64)}`;
  const workspace = start(opFile(`phase("A", [gate("ship", { plan: "${plan}" })])`));
  await workspace.host.run("approve", { op: "go", gate: "ship", env: "prod", plan });
  expect((await workspace.run()).exitCode).toBe(0);
});

test("a branch that mends a step can't drop the gate beside it", async () => {
  const workspace = start(
    opFile(`phase("A", [gate("ship", { approval: { quorum: { count: 2 } } }), activity("typo")])`),
  );
  workspace.git("switch", "--quiet", "--create", "topic");
  workspace.write({ "go.op.ts": opFile(`phase("A", [shell("true")])`) });
  await expect(workspace.run()).rejects.toThrow('has the gate "ship" at base');
});

test("a member's Ops are its own, and a broken file stops no other", async () => {
  const files = {
    "web/go.op.ts": opFile(""),
    "web/bad.op.ts": "export default (",
    "web/dist/go.op.ts": opFile(""),
  };
  const workspace = start(null, {
    declaration: { members: [{ name: "web", dir: "web", kind: "design" }] },
    files,
  });
  await expect(workspace.run()).rejects.toMatchObject({
    code: "op-unknown",
    remedy: expect.stringContaining('"web" has web/go.op.ts'),
  });
  await workspace.run({}, { cwd: `${workspace.root}/web` });
  expect(ledgerLines(workspace.root, "_members/web/local/runs__go.jsonl")).toHaveLength(1);
  const { data } = await workspace.host.run("run list", {}, { cwd: `${workspace.root}/web` });
  await assertMatchesSchema("run-list", data);
  expect(data).toMatchObject({ ops: [{ name: "go" }], problems: [{ location: { file: "web/bad.op.ts" } }] });
});

test("one run holds the lease at a time, status shows it, and an interrupt frees it", async () => {
  const workspace = start(opFile(`phase("A", [shell("echo started; sleep 30")])`));
  const interrupt = new AbortController();
  let first;
  await new Promise((started) => {
    first = workspace.run(
      {},
      { signal: interrupt.signal, terminal: { note: (line) => line.trim() === "started" && started(null) } },
    );
  });
  await expect(workspace.run()).rejects.toMatchObject({ code: "lease-held" });
  const leases = async () =>
    (await workspace.host.run("workspace status", { env: "prod" })).data.operatorLeases;
  expect(await leases()).toMatchObject([{ op: "go", state: "active" }]);
  interrupt.abort();
  expect((await first).data.status).toBe("fail");
  expect(await leases()).toEqual([]);
});

test.each([
  ['{"resources":[{"name":"web"}]}', false, "they are not read"],
  ['{"resources":{"web":{}}}', true, "no list of named resources"],
  ['[{"name":"web"}]', true, "no list of named resources"],
])("a tick fails when it would misread %s as in sync", async (printed, json, message) => {
  const observe = `shell("cat seen.json", { json: ${json} })`;
  invalid.write({
    "seen.json": printed,
    "go.op.ts": `${IMPORTS}export default ConvergeOp({ name: "go", observe: ${observe}, rules: [] });`,
  });
  expect((await invalid.run()).data.phases[1].steps[0].error).toContain(message);
});

test("a plugin adds a step type, which a ConvergeOp observes with", async () => {
  const source = `${IMPORTS}
    export const fix = Op({ name: "fix", phases: [phase("A", [shell('echo "$CHANT_CONVERGE_RESOURCE" >> fixed')])] });
    export const { op } = ConvergeOp({ name: "go", env: "prod", observe: activity("probe"), rules: [
      when(eq("status", "drifted"), run("fix"), { id: "revive", why: "it is down", flapThreshold: 2 }),
      when(gt("load", 5), report("busy"), { id: "load", why: "it is slow" }),
    ] });`;
  const resources = [
    { name: "web", status: "drifted" },
    { name: "db", status: "in-sync", load: 9 },
  ];
  const files = {
    "probe/chant-plugin.json": {
      id: "probe",
      description: "Observes",
      api: "^1.0.0",
      entry: "./index.mjs",
      contributes: [{ point: "ops.step-type", name: "probe" }],
    },
    "probe/index.mjs": `export default (register) => register.contribute({ id: "ops.step-type" }, "probe", () => (${JSON.stringify({ resources })}));`,
  };
  const workspace = start(source, { files, hostConfig: { plugins: { "./probe": true } } });
  for (let tick = 0; tick < 3; tick += 1) expect((await workspace.run()).exitCode).toBe(0);
  const ticks = ledgerLines(workspace.root, "prod/converge.jsonl").map(({ outcomes }) =>
    outcomes.map(({ action }) => action).join(" "),
  );
  expect(ticks).toEqual(["ran reported", "ran reported", "skipped-flap reported"]);
  expect(workspace.read("fixed")).toBe("web\nweb\n");
});

test("a release with nobody to name as its actor is refused before any step runs", async () => {
  const steps = 'phase("Ship", [shell("touch deployed"), releaseRecord({ plan: "plan.json" })])';
  const workspace = start(opFile(steps), { env: { USER: undefined } });
  await expect(workspace.run()).rejects.toThrow("nobody is named as its actor");
  expect(workspace.exists("deployed")).toBe(false);
});
