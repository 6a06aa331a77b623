/** Records, leases, intent and `check --changes`, in the checkouts and with the files that people really have. */
import { createHash } from "node:crypto";
import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { addRemote, cloneOf } from "../support/ledger.ts";
import { amend, create, createArchive, listed, run } from "../support/records.ts";
import { checkChanges, DECIDED, decision, PROPOSAL, refusalsOf, workItem } from "../support/studio.ts";

const NOTES = "one\ntwo\nthree\n";
const evidence = [
  { title: "Notes", path: "app/설정.md", sha256: createHash("sha256").update(NOTES).digest("hex") },
];

function createOrigin() {
  return createArchive(["decisions", "work"], {
    declaration: { agents: [{ name: "app", member: "app" }] },
    files: {
      "app/설정.md": NOTES,
      ...decision("d-001", { ...DECIDED, evidence, constrains: ["path:app/설정.md"] }),
      ...workItem("W-001"),
    },
  });
}

const origin = createOrigin();
const remote = addRemote(origin);
const claim = (workspace, holder) => run(workspace, "work claim", { id: "W-001", holder });

test("a byte order mark before a record, kind file, schema or input is read as absent", async () => {
  const workspace = createOrigin();
  const before = (await listed(workspace))["d-001"];
  for (const name of ["d-001-queue.md", "decision.kind.mjs", "decision.schema.json"])
    workspace.write({ [`decisions/${name}`]: `\ufeff${workspace.read(`decisions/${name}`)}` });
  expect((await listed(workspace))["d-001"]).toMatchObject({
    valid: true,
    digest: before.digest,
    data: before.data,
  });
  const input = `\ufeff${JSON.stringify(PROPOSAL)}`;
  expect((await workspace.chant("workspace records new decision --from -", { input })).json().id).toBe(
    "d-002",
  );
});

test("a clone with core.autocrlf has the same digests and lines, and is told why a pin fails", async () => {
  const clone = cloneOf(remote, {}, "--config", "core.autocrlf=true");
  expect(clone.read("app/설정.md")).toContain("\r\n");
  expect((await listed(clone))["d-001"]).toMatchObject({
    digest: (await listed(origin))["d-001"].digest,
    warnings: [{ message: expect.stringContaining("only in line endings") }],
  });
  expect(await listed(clone, "decision", { uncommitted: true })).toEqual({});
  const { why, summary } = await run(clone, "graph", { intent: "app/설정.md:2" });
  expect([why.spans, summary.commits]).toMatchObject([[{ start: 2, commit: expect.any(String) }], 1]);
  expect((await amend(clone, "W-001", { owner: "kim" }, { kind: "work" })).changed).toEqual(["owner"]);
});

test("a linked worktree has its own records, and shares the leases", async () => {
  const workspace = createOrigin();
  const linked = createTestWorkspace({ declaration: null });
  workspace.git("worktree", "add", "--quiet", "-b", "side", linked.root);
  await create(linked, PROPOSAL);
  expect([Object.keys(await listed(linked)).length, Object.keys(await listed(workspace)).length]).toEqual([
    2, 1,
  ]);
  await claim(linked, "kim");
  expect((await claim(workspace, "lee")).refused.code).toBe("lease-held");
  linked.git("add", "--all");
  expect((await checkChanges(linked, { staged: true, as: "app" })).summary).toMatchObject({
    paths: 1,
    records: 1,
  });
});

test("a runner with a detached HEAD and no user name is bound by origin/main", async () => {
  const runner = cloneOf(remote, { env: { CHANT_AGENT: "app" } });
  runner.git("switch", "--quiet", "--detach");
  runner.git("branch", "--quiet", "--delete", "main");
  runner.git("remote", "set-head", "origin", "--delete");
  runner.write({ "chant.workspace.json": { name: "free", schema: 1, members: [] } });
  runner.git("add", "--all");
  expect((await run(runner, "can", { path: ["top.txt"] })).paths[0].code).toBe("write-scope-member");
  expect(refusalsOf(await checkChanges(runner, { staged: true }))).toEqual([
    "write-scope-member chant.workspace.json",
  ]);
});

test("with no user name, a claim goes to the only remote, whatever it is called", async () => {
  const clone = cloneOf(addRemote(createOrigin()), {}, "--origin", "upstream");
  expect((await claim(clone, "kim")).history.pushed).toBe(true);
  expect(clone.git("ls-remote", "upstream")).toContain("refs/chant/lease/work/W-001");
});

test.each([
  ["another encoding", Buffer.from('{ "title": "Café" }', "latin1"), "file-not-utf8"],
  ["a number that would lose digits", '{\n"x-ticket": 12345678901234567890 }', "write-input-invalid"],
  ["over 4 MiB", `{ "title": "${"x".repeat(5_000_000)}" }`, "write-input-invalid"],
])("input with %s is refused, with its place", async (_name, input, code) => {
  const { error } = (await origin.chant("workspace records new decision --from -", { input })).json();
  expect(error).toMatchObject({ code, location: { file: "<stdin>" } });
});

test("a listing of one id shows that id's file, even if it can't be read", async () => {
  const workspace = createArchive(["decisions"], { files: { "decisions/d-001-queue.md": "--- \n" } });
  expect(Object.values(await listed(workspace, "decision", { id: "d-001" }))).toMatchObject([
    { valid: false },
  ]);
});
