import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { createHost } from "chant-host";
import { ledgerService, ledgerWrittenEvent } from "chant-host/contracts/ledger";
import { assertMatchesSchema, createTestWorkspace } from "chant-host/testing";
import { BRANCH, ledgerFile, ledgerLines, writeDirectly } from "../../../../test/support/ledger.ts";
import { append, GUARDED, member } from "./support.ts";

async function start(options = {}) {
  const workspace = createTestWorkspace({ git: true, ...options });
  return { workspace, ledger: await workspace.host.resolve(ledgerService) };
}

test("lines are compact, sorted in locale order, and only run files end with a line feed", async () => {
  const { workspace, ledger } = await start();
  for (const path of ["prod/releases.jsonl", "prod/runs__go.jsonl"]) {
    await append(ledger, { b: "é\n", Z: { y: 1, X: 2 }, a: undefined }, path);
    await append(ledger, {}, path);
  }
  const text = '{"b":"é\\n","version":1,"Z":{"X":2,"y":1}}\n{"version":1}';
  expect(ledgerFile(workspace.root, "prod/releases.jsonl")).toBe(text);
  expect(ledgerFile(workspace.root, "prod/runs__go.jsonl")).toBe(`${text}\n`);
});

test("the branch is an orphan, and the index and working tree are left alone", async () => {
  const { workspace, ledger } = await start();
  workspace.write({ staged: "1" });
  workspace.git("add", "staged");
  const index = workspace.read(".git/index");
  await append(ledger, { n: 1 });
  expect(workspace.read(".git/index")).toBe(index);
  expect(workspace.git("status", "--porcelain")).toBe("A  staged");
  expect(workspace.git("log", "--format=%s|%an|%P", BRANCH)).toBe("Fact|chant|");
});

test("each store has the path of the spec's table", async () => {
  const { ledger } = await start();
  const kinds = ["releases", "snapshots", "baseline", "runs", "converge", "gates", "builds"];
  expect(kinds.map((kind) => ledger.pathOf("_members/a/", { kind, env: "e", name: "n" }).slice(11))).toEqual([
    "e/releases.jsonl",
    "e/n.json",
    "e/observation-baseline.json",
    "e/runs__n.jsonl",
    "e/converge.jsonl",
    "_gates/n.jsonl",
    "_builds/n.json",
  ]);
  for (const env of ["..", "a/b", "_gates", ".git", ""])
    expect(() => ledger.pathOf("", { kind: "releases", env })).toThrow("can't name a file");
});

test("the entry that owns a directory decides its ledger", async () => {
  const members = [
    member("root", "."),
    member("web"),
    { name: "platform", dir: "platform", kind: "workspace" },
    { name: "samples", kind: "examples", glob: "examples/*" },
  ];
  const { ledger } = await start({
    declaration: { members },
    files: {
      "web/src/a": "",
      "examples/one/chant.config.json": {},
      "platform/chant.workspace.json": { name: "inner", schema: 1, members: [member("db")] },
      "platform/db/a": "",
    },
  });
  const places = await Promise.all(
    [".", "web/src", "examples/one", "platform", "platform/db"].map((dir) => ledger.locate(dir)),
  );
  expect(places.map(({ prefix }) => prefix)).toEqual([
    "",
    "_members/web/",
    "",
    "_members/platform/",
    "_members/platform/_members/db/",
  ]);
});

test("with no declaration, the top of the branch is written", async () => {
  const { workspace, ledger } = await start({ declaration: null });
  expect((await ledger.locate()).prefix).toBe("");
  await append(ledger, { n: 1 });
  expect(ledgerLines(workspace.root, "facts.jsonl")).toEqual([{ n: 1, version: 1 }]);
});

test("one commit writes several members, and is announced", async () => {
  const { workspace, ledger } = await start();
  const heard = [];
  workspace.host.on(ledgerWrittenEvent, (event) => void heard.push(event));
  const changes = ["a", "b"].map((name) => ({
    path: `_members/${name}/e/aws.json`,
    mode: "put",
    record: { name },
  }));
  const commit = await ledger.write({ message: "Snapshot", changes });
  expect(workspace.git("rev-list", BRANCH)).toBe(commit);
  const snapshot = await ledger.read();
  expect(await snapshot.document("_members/b/e/aws.json")).toEqual({ name: "b" });
  expect(heard).toEqual([{ commit, message: "Snapshot", by: null, changes }]);
});

test("an unreadable declaration fails a write with the read error", async () => {
  const { workspace, ledger } = await start();
  workspace.write({ "chant.workspace.json": "{ nope" });
  await expect(append(ledger, {})).rejects.toMatchObject({
    code: "declaration-unparseable",
    location: { line: 1 },
  });
  expect((await ledger.read()).commit).toBeNull();
});

test("a path never replaces facts that are in its way", async () => {
  const { ledger } = await start();
  await append(ledger, {}, "a/b.jsonl");
  await expect(append(ledger, {}, "a/b.jsonl/c.jsonl")).rejects.toMatchObject({
    code: "ledger-path-invalid",
  });
  await expect(append(ledger, {}, "a")).rejects.toMatchObject({ code: "ledger-unreadable" });
  await expect(append(ledger, {}, "../x")).rejects.toMatchObject({ code: "ledger-path-invalid" });
});

test("a malformed line is counted, hides nothing and survives an append", async () => {
  const { workspace, ledger } = await start();
  writeDirectly(workspace, { "facts.jsonl": '\uFEFF{"n":1}\r\n\r\n[1]\n{"n":2}\n{"torn' });
  await append(ledger, { n: 3 });
  const snapshot = await ledger.read();
  const { records, malformed } = await snapshot.lines("facts.jsonl");
  expect([records.map(({ n }) => n), malformed]).toEqual([[1, 2, 3], 2]);
});

test("a file of lines is never replaced, and a record past the limits is neither written nor read", async () => {
  const { workspace, ledger } = await start();
  const changes = [{ path: "facts.jsonl", mode: "put", record: {} }];
  await expect(ledger.write({ message: "Replace", changes })).rejects.toMatchObject({
    code: "ledger-path-invalid",
  });
  const nested = (depth) => `{"a":${"[".repeat(depth)}${"]".repeat(depth)}}`;
  await expect(append(ledger, JSON.parse(nested(100)))).rejects.toMatchObject({ code: "ledger-malformed" });

  writeDirectly(workspace, {
    "facts.jsonl": [nested(99), nested(100_000), `{"a":"${"é".repeat(17e6)}"}`, "{}"].join("\n"),
  });
  const snapshot = await ledger.read();
  await expect(snapshot.lines("facts.jsonl")).rejects.toMatchObject({ code: "ledger-unreadable" });
  expect(await snapshot.lines("facts.jsonl", undefined, 1)).toEqual({ records: [{}], malformed: 2 });
  expect((await workspace.host.run("ledger show")).data.stores).toMatchObject([{ facts: 2, malformed: 2 }]);
});

test("a plugin at base vetoes and annotates, even when the branch switches it off", async () => {
  const { workspace } = await start(GUARDED);
  workspace.git("switch", "--quiet", "--create", "topic");
  workspace.commit("Drop the guard", { "chant.host.json": null });
  const ledger = await createHost({ cwd: workspace.root, env: workspace.env }).resolve(ledgerService);
  await expect(append(ledger, { veto: "always" })).rejects.toMatchObject({ code: "frozen" });
  await expect(append(ledger, { annotation: "spent" })).rejects.toThrow("does not start with x-");
  await append(ledger, { n: 1 });
  expect(ledgerLines(workspace.root, "facts.jsonl")).toEqual([{ n: 1, version: 1, "x-seen": true }]);
});

test("a linked worktree shares the ledger", async () => {
  const { workspace, ledger } = await start();
  workspace.git("worktree", "add", "--quiet", "linked");
  await append(
    await createHost({ cwd: join(workspace.root, "linked"), env: workspace.env }).resolve(ledgerService),
    { n: 1 },
  );
  const snapshot = await ledger.read();
  expect((await snapshot.lines("facts.jsonl")).records).toHaveLength(1);
});

test("log lists the last facts of a large commit, and counts the rest", async () => {
  const { workspace } = await start();
  writeDirectly(workspace, { "facts.jsonl": Array.from({ length: 250 }, (_, n) => `{"n":${n}}`).join("\n") });
  const [{ facts, omitted }] = (await workspace.host.run("ledger log")).data.entries;
  expect([facts.length, facts.at(-1).record.n, omitted]).toEqual([100, 249, 150]);
});

test("log and show find facts by member and store", async () => {
  const { workspace, ledger } = await start({
    declaration: { members: [member("web")] },
    files: { "web/a": "" },
  });
  await append(ledger, { component: "site", actor: "ines" }, "_members/web/prod/releases.jsonl");
  await append(ledger, { gate: "ship", kind: "pending" }, "_gates/go.jsonl");

  const log = await workspace.host.run("ledger log");
  await assertMatchesSchema("ledger-log", log.data);
  expect(log.data.entries.map(({ facts }) => [facts[0].member, facts[0].store])).toEqual([
    [null, "gates"],
    ["web", "releases"],
  ]);
  expect((await workspace.host.run("ledger log", { member: "web" })).data.entries).toHaveLength(1);

  const shown = await workspace.host.run("ledger show", { store: "releases", env: "prod" });
  await assertMatchesSchema("ledger-show", shown.data);
  expect(shown.data.stores).toMatchObject([{ member: "web", records: [{ component: "site" }] }]);
  await expect(workspace.host.run("ledger show", { store: "relases" })).rejects.toMatchObject({
    remedy: "Did you mean releases?",
  });
  await expect(workspace.host.run("ledger show", { member: "wbe" })).rejects.toMatchObject({
    code: "member-unknown",
  });
});
