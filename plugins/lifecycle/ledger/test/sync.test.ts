import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, renameSync } from "node:fs";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { leasesService, ledgerService } from "chant-host/contracts/ledger";
import { assertMatchesSchema, createTestWorkspace } from "chant-host/testing";
import {
  addRemote,
  BRANCH,
  cloneOf,
  jsonLines,
  ledgerLines,
  writeDirectly,
} from "../../../../test/support/ledger.ts";
import { append, GUARDED } from "./support.ts";

async function twoClones(options = {}) {
  const first = createTestWorkspace({ git: true, ...options });
  const remote = addRemote(first);
  const second = cloneOf(remote, {}, "--single-branch");
  const [a, b] = await Promise.all([first, second].map(({ host }) => host.resolve(ledgerService)));
  const numbers = () => ledgerLines(remote, "facts.jsonl").map(({ n }) => n);
  return { first, second, remote, a, b, numbers };
}

test("a stale push replays on the new tip, and equal facts stay two facts", async () => {
  const { second, a, b, numbers } = await twoClones();
  for (const n of [1, 2]) await append(a, { n });
  for (const n of [1, 3]) await append(b, { n });
  await a.push();
  const { data } = await second.host.run("ledger push");
  await assertMatchesSchema("ledger-sync", data);
  expect(data).toMatchObject({ state: "synced", replayed: 2, warning: null });
  expect(numbers()).toEqual([1, 2, 1, 3]);
  expect(second.git("rev-parse", `origin/${BRANCH}`)).toBe(data.commit);
  expect(second.git("for-each-ref", "refs/chant")).toBe("");
  expect((await a.fetch()).commit).toBe(data.commit);
});

test("a copy of a clone does not deliver its facts twice", async () => {
  const { second, a, b, numbers } = await twoClones();
  await append(b, { n: 2 });
  const copy = createTestWorkspace({ declaration: null });
  cpSync(second.root, copy.root, { recursive: true });
  await append(a, { n: 1 });
  await a.push();
  await b.push();
  await copy.host.run("ledger push");
  expect(numbers()).toEqual([1, 2]);
});

test("a conflicting or vetoed commit is set aside, and the rest go through", async () => {
  const { second, a, b, numbers } = await twoClones(GUARDED);
  const put = (ledger, by) =>
    ledger.write({ message: "Snapshot", changes: [{ path: "e/aws.json", mode: "put", record: { by } }] });
  await put(a, "a");
  await a.push();
  await put(b, "b");
  await append(b, { n: 1, veto: "replay" });
  await append(b, { n: 2 });

  const { state, refused } = await b.push();
  expect([state, ...refused.map(({ reason }) => reason.split(":")[0])]).toEqual([
    "synced",
    "ledger-conflict",
    "frozen",
  ]);
  expect(second.git("show", `${refused[0].ref}:e/aws.json`)).toContain('"by":"b"');
  expect(numbers()).toEqual([2]);
});

test("an unreachable remote leaves the fact stored, says so, and gets it later", async () => {
  const { first, remote, a, numbers } = await twoClones();
  renameSync(remote, `${remote}.away`);
  await append(a, { n: 1 });
  expect(await a.push()).toMatchObject({
    state: "unreachable",
    warning: expect.stringContaining("stored locally"),
  });
  await expect(first.host.run("ledger push")).rejects.toMatchObject({ code: "ledger-unreachable" });
  renameSync(`${remote}.away`, remote);
  await first.host.run("ledger push");
  expect(numbers()).toEqual([1]);
});

test("a remote that turns the branch down is reported", async () => {
  const { first, remote, a } = await twoClones();
  first.git("-C", remote, "config", "receive.hideRefs", "refs/heads/chant");
  await append(a, { n: 1 });
  expect(await a.push()).toMatchObject({ state: "rejected", warning: expect.stringContaining("hidden ref") });
});

test("a push uses the only remote, or names the missing one", async () => {
  const workspace = createTestWorkspace({ git: true });
  await append(await workspace.host.resolve(ledgerService), { n: 1 });
  await expect(workspace.host.run("ledger push")).rejects.toMatchObject({ code: "ledger-no-remote" });
  addRemote(workspace, "upstream");
  expect((await workspace.host.run("ledger push")).data).toMatchObject({
    remote: "upstream",
    state: "synced",
  });
});

test("with several remotes and no origin, none is guessed", async () => {
  const workspace = createTestWorkspace({ git: true });
  const ledger = await workspace.host.resolve(ledgerService);
  const remotes = ["fork", "upstream"].map((name) => addRemote(workspace, name));
  await append(ledger, { n: 1 });
  expect(await ledger.push()).toMatchObject({
    state: "no-remote",
    warning: expect.stringContaining("fork, upstream"),
  });
  expect(remotes.map((remote) => workspace.git("-C", remote, "branch", "--list", BRANCH))).toEqual(["", ""]);
});

/** The second clone has seen two facts, and then the first removes one with git. */
async function afterRemoval(remove) {
  const clones = await twoClones();
  const { first, a, b } = clones;
  for (const n of [1, 2]) await append(a, { n });
  await a.push();
  await b.fetch();
  remove(first);
  first.git("push", "--quiet", "--force", "origin", BRANCH);
  return clones;
}
const byCommit = (clone) => writeDirectly(clone, { "facts.jsonl": jsonLines({ n: 1, version: 1 }) });
const keepingTheMessage = (clone) => {
  const message = clone.git("log", "-1", "--format=%B", BRANCH);
  clone.git(
    "branch",
    "--force",
    BRANCH,
    clone.git("commit-tree", `${BRANCH}^^{tree}`, "-p", `${BRANCH}^`, "-m", message),
  );
};

test.each([
  ["a later commit", byCommit],
  ["a forced push that keeps the commit's message", keepingTheMessage],
])("a clone refuses a tip from which %s dropped a line", async (_name, remove) => {
  const { second, b, numbers } = await afterRemoval(remove);
  const error = await second.host.run("ledger fetch").catch((thrown) => thrown);
  expect(error).toMatchObject({
    code: "ledger-rewritten",
    message: expect.stringContaining("1 line of facts.jsonl"),
  });
  const snapshot = await b.read();
  expect((await snapshot.lines("facts.jsonl")).records).toHaveLength(2);

  await append(b, { n: 3 });
  expect((await b.push()).state).toBe("rewritten");
  second.git(.../`git (push [^`]*)`/.exec(error.remedy)[1].split(" "));
  expect([(await b.fetch()).state, numbers()]).toEqual(["synced", [1, 2, 3]]);
});

test("a clone may accept the loss", async () => {
  const { second, b } = await afterRemoval(byCommit);
  const { remedy } = await second.host.run("ledger fetch").catch((thrown) => thrown);
  second.git(.../`git (branch [^`]*)`/.exec(remedy)[1].split(" "));
  expect((await b.fetch()).state).toBe("synced");
});

test("a clone that has only git's copy of the branch has seen its lines too", async () => {
  const { first, remote, a } = await twoClones();
  for (const n of [1, 2]) await append(a, { n });
  await a.push();
  const fresh = cloneOf(remote);
  byCommit(first);
  first.git("push", "--quiet", "origin", BRANCH);
  await expect(fresh.host.run("ledger fetch")).rejects.toMatchObject({ code: "ledger-rewritten" });
});

test("a remote that was wound back gets its facts again", async () => {
  const { b, numbers } = await afterRemoval((clone) => clone.git("branch", "--force", BRANCH, `${BRANCH}^`));
  expect([(await b.fetch()).state, (await b.push()).state, numbers()]).toEqual(["synced", "synced", [1, 2]]);
});

const lease = (holder, expiresAt = "2999-01-01T00:00:00.000Z") => ({
  holder,
  token: holder,
  acquiredAt: new Date().toISOString(),
  expiresAt,
});

test("an operator lease shuts out other clones until it is released", async () => {
  const { first, second, remote } = await twoClones();
  const [a, b] = await Promise.all([first, second].map(({ host }) => host.resolve(leasesService)));
  const name = { prefix: "_members/web/", key: "release" };
  await a.hold(name, async () => {
    const blob = first.git("-C", remote, "cat-file", "blob", "refs/chant/lease/_members/web/release");
    expect(Object.keys(JSON.parse(blob))).toEqual(["op", "holder", "token", "acquiredAt", "expiresAt"]);
    await expect(b.hold(name, async () => "ran")).rejects.toMatchObject({ code: "lease-held" });
    expect(await b.list()).toMatchObject([{ ...name, state: "active" }]);
  });
  expect(await b.hold(name, async () => "ran")).toBe("ran");
  expect([await a.list(), await b.list()]).toEqual([[], []]);
});

const linuxTest = process.platform === "linux" ? test : test.skip;

linuxTest("a clone takes back the lease of a killed run that nothing has reaped", async () => {
  const leases = await createTestWorkspace({ git: true }).host.resolve(leasesService);
  const name = { prefix: "", key: "release" };
  const parent = spawn("sh", ["-c", "sleep 60 & echo $!; exec sleep 60"]);
  try {
    const pid = Number(await once(parent.stdout, "data"));
    await leases.change(name, () => lease(`${hostname()}:${pid}:00000000`));
    await expect(leases.hold(name, async () => "ran")).rejects.toMatchObject({ code: "lease-held" });
    process.kill(pid, "SIGKILL");
    while (!readFileSync(`/proc/${pid}/status`, "utf8").includes("zombie")) await sleep(10);
    expect(await leases.hold(name, async () => "ran")).toBe("ran");
  } finally {
    parent.kill();
  }
});

test("of two clones that claim at once, one wins", async () => {
  const { first, second } = await twoClones();
  const claims = [first, second].map(async ({ host, root }) =>
    (await host.resolve(leasesService)).change(
      { prefix: "", key: "work/W-1" },
      (current) => {
        if (current) throw new Error("taken");
        return lease(root);
      },
      { mustPush: true },
    ),
  );
  expect((await Promise.allSettled(claims)).map(({ status }) => status).sort()).toEqual([
    "fulfilled",
    "rejected",
  ]);
});

test("without the remote a lease stands, unless it must be pushed; an expired one is free", async () => {
  const { first, remote } = await twoClones();
  const leases = await first.host.resolve(leasesService);
  renameSync(remote, `${remote}.away`);
  const name = { prefix: "", key: "go" };
  await expect(leases.change(name, () => lease("a"), { mustPush: true })).rejects.toMatchObject({
    code: "lease-push-rejected",
  });
  expect(await leases.list()).toEqual([]);
  expect(await leases.change(name, () => lease("a", "2000-01-01T00:00:00.000Z"))).toMatchObject({
    pushed: false,
  });
  expect(await leases.list()).toMatchObject([{ holder: "a", state: "expired" }]);
  expect(await leases.hold(name, async () => "ran")).toBe("ran");
});

test("a guard vetoes or annotates a lease", async () => {
  const workspace = createTestWorkspace({ git: true, ...GUARDED });
  const leases = await workspace.host.resolve(leasesService);
  await expect(leases.hold({ prefix: "", key: "frozen" }, async () => "ran")).rejects.toMatchObject({
    code: "frozen",
  });
  expect(await leases.list()).toEqual([]);
  await leases.change({ prefix: "", key: "go" }, () => lease("a"));
  expect(workspace.git("cat-file", "blob", "refs/chant/lease/go")).toMatch(
    /^{"op":"go","holder":"a".*"x-seen":true}$/,
  );
});
