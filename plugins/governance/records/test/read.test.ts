import { createHash } from "node:crypto";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { recordsService } from "chant-host/contracts/records";
import { workspacesService } from "chant-host/plugin";
import { assertMatchesSchema, createTestWorkspace, testCheck } from "chant-host/testing";
import { codesOf, createArchive, listed, run, withKinds } from "../../../../test/support/records.ts";
import { DECIDED, decision, PROPOSAL, recordText } from "../../../../test/support/studio.ts";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const pin = (path, text) => ({ evidence: [{ title: "A file", path, sha256: sha256(text) }] });
const replacing = (id) => ({ supersedes: [{ decision: id }] });
const RATIFIED = { ...DECIDED, state: "ratified" };

const NOTE_KIND = {
  name: "note",
  location: { dir: "all", match: "\\.json$" },
  format: "json",
  schema: {
    id: "urn:test:note",
    path: "note.schema.json",
    refs: [{ id: "urn:test:text", path: "text.schema.json" }],
  },
  idFrom: "sha256",
};
const noteKind = (changes = {}) => ({
  "notes/note.kind.mjs": `export const recordKind = ${JSON.stringify({ ...NOTE_KIND, ...changes })};\n`,
  "notes/note.schema.json": { $id: "urn:test:note", properties: { text: { $ref: "urn:test:text" } } },
  "notes/text.schema.json": { $id: "urn:test:text", type: "string" },
});

test("invalid records are listed with their reasons, and fail nothing", async () => {
  const workspace = createArchive(["decisions"], {
    files: {
      ...decision("d-001"),
      "decisions/d-001-twin.md": recordText({ id: "d-001", ...PROPOSAL }),
      "decisions/d-002-broken.md": "---\nid: [\n---\n",
      ...decision("d-003", { state: "decided" }),
      ...decision("d-004", replacing("d-099")),
      ...decision("d-005", { remediates: [{ decision: "d-001" }, { decision: "d-099" }] }),
      ...decision("d-006", { ...RATIFIED, closed_digest: `sha256:${"0".repeat(64)}` }),
      "decisions/README.md": "Not a record.",
    },
  });
  symlinkSync("d-001-queue.md", join(workspace.root, "decisions/d-007-link.md"));
  const { data, exitCode } = await workspace.host.run("workspace records", { kind: "decision" });
  await assertMatchesSchema("records", data);
  expect(exitCode).toBe(0);
  expect(data.records.map(({ reasons }) => codesOf(reasons).join())).toEqual([
    "",
    "record-id-duplicate",
    "record-unparseable",
    "record-schema-invalid",
    "record-supersedes-unknown",
    "record-remediates-not-closed,record-remediates-unknown",
    "record-seal-mismatch",
    "record-unparseable",
  ]);
  expect(data.summary).toEqual({ total: 8, valid: 1, invalid: 7, superseded: 0 });
});

test("a supersession holds only from a sound record of at least the same rank, and only once", async () => {
  const workspace = createArchive(["decisions"], {
    files: {
      ...decision("d-001", DECIDED),
      ...decision("d-002", replacing("d-001")),
      ...decision("d-003", { ...DECIDED, ...replacing("d-001") }),
      ...decision("d-004", { ...DECIDED, ...replacing("d-001") }),
      ...decision("d-005", RATIFIED),
      ...decision("d-006", { ...DECIDED, ...replacing("d-005") }),
      ...decision("d-007", { ...RATIFIED, ...replacing("d-005"), title: "" }),
    },
  });
  const records = await listed(workspace);
  expect(records["d-001"].supersededBy).toBe("d-003");
  expect(codesOf(records["d-002"].warnings)).toContain("record-supersedes-pending");
  expect(codesOf(records["d-004"].reasons)).toEqual(["record-supersedes-conflict"]);
  expect(records["d-005"].supersededBy).toBeNull();

  const all = await run(workspace, "records", { current: true });
  await assertMatchesSchema("records", all);
  expect(all.spec.records.map(({ id }) => id)).toEqual([
    "d-002",
    "d-003",
    "d-004",
    "d-005",
    "d-006",
    "d-007",
  ]);
});

test("--at, --uncommitted and --since work from a workspace below the git root", async () => {
  const { declaration, copy } = withKinds(["decisions"]);
  const below = (files) =>
    Object.fromEntries(Object.entries(files).map(([path, content]) => [`설정/${path}`, content]));
  const files = below({
    "chant.workspace.json": { name: "test", schema: 1, ...declaration },
    ...decision("d-001"),
  });
  const workspace = createTestWorkspace({ declaration: null, copy: below(copy), files, git: true });
  workspace.commit("Second", below(decision("d-002")));
  workspace.write(below(decision("d-003")));
  const paths = async (input) => {
    const { data } = await workspace.host.run(
      "workspace records",
      { kind: "decision", ...input },
      { cwd: join(workspace.root, "설정") },
    );
    return data.records.map(({ path }) => path.replace("설정/decisions/", "").slice(0, 5));
  };
  expect(await paths({ at: "HEAD~1" })).toEqual(["d-001"]);
  expect(await paths({ uncommitted: true })).toEqual(["d-003"]);
  expect(await paths({ since: "HEAD~1" })).toEqual(["d-002", "d-003"]);
  expect(await paths({ since: "HEAD~1", at: "HEAD" })).toEqual(["d-002"]);
});

test("a JSON kind is read with no declaration or repository, and is never written", async () => {
  const note = '{"text": "hi"}';
  const files = {
    ...noteKind(),
    "notes/all/a.json": note,
    "notes/all/b.json": '{"text": 1}',
    "notes/all/c.json": '{"a":{"x":1,"\\u0078":2}}',
  };
  const workspace = createTestWorkspace({ declaration: null, files });
  const kind = "notes/note.kind.mjs";
  const { records } = await run(workspace, "records", { kind });
  expect(records[0]).toMatchObject({ id: sha256(note), path: "notes/all/a.json", state: null, valid: true });
  expect(records.flatMap(({ reasons }) => codesOf(reasons))).toEqual([
    "record-schema-invalid",
    "record-unparseable",
  ]);
  await expect(run(workspace, "records new", { kind, from: "-" }, {})).rejects.toMatchObject({
    code: "write-usage-invalid",
  });
});

test.each([
  ["kind-unreadable", { "notes/note.kind.mjs": "export const = ;" }],
  ["kind-invalid", noteKind({ colour: "red" })],
  ["kind-invalid", noteKind({ idField: "id" })],
  ["kind-invalid", noteKind({ location: { dir: "../..", match: "." } })],
  ["kind-invalid", noteKind({ stateField: "state", states: ["a"], closedStates: ["b"] })],
  ["schema-unreadable", { "notes/text.schema.json": null }],
  ["schema-id-mismatch", { "notes/note.schema.json": { $id: "urn:test:other" } }],
  [
    "schema-invalid",
    { "notes/note.schema.json": { $id: "urn:test:note", $ref: "#/nowhere" }, "notes/all/": "" },
  ],
  ["location-missing", {}],
])("a kind that fails with %s stops no other", async (code, files) => {
  const records = [{ kind: "notes/note.kind.mjs" }, { kind: "decisions/decision.kind.mjs" }];
  const workspace = createArchive(["decisions"], {
    git: false,
    declaration: { records },
    files: { ...noteKind(), ...files },
  });
  const { data, exitCode } = await workspace.host.run("workspace records", {});
  expect([exitCode, data.kinds[0].error.code, data.kinds[1].kind.name]).toEqual([1, code, "decision"]);
});

test("ls lists each kind where it is declared, with its name or its reason", async () => {
  const members = [
    {
      name: "notes",
      dir: "notes",
      kind: "design",
      records: [
        { kind: "note.kind.mjs", name: "memo" },
        { kind: "gone.mjs", "x-team": "ops" },
      ],
    },
  ];
  const data = await run(
    createArchive(["decisions"], { git: false, declaration: { members }, files: noteKind() }),
    "ls",
  );
  await assertMatchesSchema("ls", data);
  expect(data.members[0].records[1]["x-team"]).toBe("ops");
  expect(data.workspace.records).toEqual([
    {
      name: "decision",
      path: "decisions/decision.kind.mjs",
      kind: "decision",
      reason: null,
      acceptance: null,
    },
  ]);
  expect(data.members[0]).toMatchObject({
    readable: true,
    records: [
      { name: "memo", kind: "note" },
      { kind: null, reason: { code: "kind-unreadable" } },
    ],
  });
});

const PINS = {
  "app/a.txt": "changed",
  "app/b.txt": "same",
  "app/crlf.txt": "a\r\n",
  ...decision("d-001", {
    ...DECIDED,
    evidence: [...pin("app/b.txt", "same").evidence, ...pin("app/old.txt", "").evidence],
  }),
  ...decision("d-002", { ...DECIDED, ...replacing("d-001"), ...pin("app/b.txt", "same") }),
  ...decision("d-003", pin("app/a.txt", "first")),
  ...decision("d-004", { ...pin("app/gone.txt", ""), constrains: ["path:app/lost", "member:app", "d-001"] }),
  ...decision("d-005", pin("app/crlf.txt", "a\n")),
};
const withPins = withKinds(["decisions"], { files: PINS, input: { kind: ["decision"] } });
const withoutKind = { name: "without --kind", ...withPins, input: {} };

testCheck(test, "WSP111", {
  passing: [withoutKind],
  failing: [
    {
      name: "changed files",
      ...withPins,
      findings: [{ file: "decisions/d-003-queue.md" }, { message: /only in line endings/ }],
    },
  ],
});
testCheck(test, "WSP112", {
  passing: [],
  failing: [{ name: "a deleted file", ...withPins, findings: [{ message: /d-004: app\/gone.txt/ }] }],
});
testCheck(test, "WSP113", {
  passing: [],
  failing: [{ name: "an inherited pin", ...withPins, findings: [{ message: /d-002: app\/b.txt/ }] }],
});
testCheck(test, "WSP114", {
  passing: [{ name: "a readable kind", ...withPins }],
  failing: [
    { name: "no such file", input: { kind: ["gone.mjs"] }, findings: [{ message: /kind-unreadable/ }] },
  ],
});
testCheck(test, "WSP115", {
  passing: [{ name: "the stock kinds", ...withKinds(["decisions", "work", "answers", "sessions"]) }],
  failing: [
    {
      name: "an absent file, and one with no export",
      declaration: { records: [{ kind: "gone.mjs" }, { kind: "empty.mjs" }] },
      files: { "empty.mjs": "export const other = 1;" },
      findings: [{ message: /no kind file gone.mjs/ }, { message: /exports no recordKind/ }],
    },
  ],
});

test("graph --kind adds the records, and rows for the pins and constraints of those not superseded", async () => {
  const workspace = createTestWorkspace(withPins);
  const data = await run(workspace, "graph", { kind: ["decisions/decision.kind.mjs"] });
  await assertMatchesSchema("graph", data);
  expect(data.records[0]).toMatchObject({
    kind: "decision",
    id: "d-001",
    supersededBy: "d-002",
    remediatedBy: [],
  });
  const rowsOf = (id) =>
    data.links
      .filter(({ record }) => record === id)
      .map(({ target, member, status }) => `${target} ${member} ${status}`);
  expect(rowsOf("d-001")).toEqual([]);
  expect(rowsOf("d-004")).toEqual([
    "app/gone.txt app missing",
    "path:app/lost app missing",
    "member:app app resolved",
  ]);
  expect((await workspace.host.run("workspace graph", { kind: ["gone.mjs"] })).exitCode).toBe(1);
});

test("a change is a review or a close only if it does nothing more", async () => {
  const { host } = createArchive(["decisions", "sessions"], { git: false });
  const records = await host.resolve(recordsService);
  const workspaces = await host.resolve(workspacesService);
  const [decisions, sessions] = await records.kinds(await workspaces.read());
  const verb = ({ kind }, ...versions) =>
    records.verbOf(kind, ...versions.map((fields) => fields && Buffer.from(recordText(fields))));
  const one = { title: "A", reviews: [{ reviewer: "kim", verdict: "dissent" }] };

  expect([verb(decisions, null, { title: "A" }), verb(decisions, one, null)]).toEqual(["new", "delete"]);
  expect(verb(decisions, null, one)).toBe("amend");
  expect(verb(decisions, { title: "A", reviews: [] }, one)).toBe("review");
  expect(verb(decisions, { title: "B", reviews: [] }, one)).toBe("amend");
  expect(verb(decisions, one, { title: "A", reviews: [] })).toBe("amend");
  expect(verb(decisions, one, { title: "A", reviews: [{ reviewer: "kim", verdict: "agree" }] })).toBe(
    "amend",
  );
  expect(verb(sessions, { state: "open" }, { state: "closed", closed: "now" })).toBe("close");
  expect(verb(sessions, { state: "open" }, { state: "closed", title: "B" })).toBe("amend");
});
