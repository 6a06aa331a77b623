import { spawn } from "node:child_process";
import { once } from "node:events";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, test } from "@jest/globals";
import { leasesService, ledgerService } from "chant-host/contracts/ledger";
import { createTestWorkspace } from "chant-host/testing";
import fc from "fast-check";
import { addRemote, BRANCH, cloneOf, ledgerLines } from "../support/ledger.ts";
import { ROOT } from "../support/project.ts";

const TIMEOUT_MS = 180_000;
const PRELUDE = `import { createHost } from ${JSON.stringify(pathToFileURL(join(ROOT, "dist/index.js")))};
const resolve = (id) => createHost().resolve({ id });`;

/** It prints each fact once it is written. */
const writer = (name, facts, pushes = false) => `const ledger = await resolve("ledger.service");
for (let n = 0; n < ${facts}; n += 1) {
  const id = "${name}-" + n;
  await ledger.write({ message: "Fact", changes: [{ path: "facts.jsonl", mode: "append", record: { id } }] });
  if (${pushes} && (await ledger.push()).state !== "synced") process.exit(1);
  console.log(id);
}`;

/** It leads a process group, so that a kill takes its git processes too. */
function start({ root, env }, script) {
  const options = { cwd: root, env, detached: true, stdio: ["ignore", "pipe", "inherit"] };
  const child = spawn(process.execPath, ["--input-type=module", "--eval", PRELUDE + script], options);
  let output = "";
  child.stdout.on("data", (chunk) => (output += chunk));
  const ended = once(child, "close").then(([status]) => ({
    status,
    ids: output.split("\n").filter(Boolean),
  }));
  return { ended, started: once(child.stdout, "data"), kill: () => process.kill(-child.pid, "SIGKILL") };
}

const storedIds = (directory) => ledgerLines(directory, "facts.jsonl").map(({ id }) => id);

async function expectAllStored(writers, directory, total) {
  const results = await Promise.all(writers.map(({ ended }) => ended));
  expect(results.map(({ status }) => status)).toEqual(writers.map(() => 0));
  expect(storedIds(directory)).toHaveLength(total);
  expect(storedIds(directory).sort()).toEqual(results.flatMap(({ ids }) => ids).sort());
}

test(
  "8 processes making 50 appends each lose and duplicate nothing",
  async () => {
    const workspace = createTestWorkspace({ git: true });
    const writers = Array.from({ length: 8 }, (_, index) => start(workspace, writer(index, 50)));
    await expectAllStored(writers, workspace.root, 400);
  },
  TIMEOUT_MS,
);

test(
  "4 clones pushing to one remote, one of them from two processes, lose and duplicate nothing",
  async () => {
    const remote = addRemote(createTestWorkspace({ git: true }));
    const clones = Array.from({ length: 4 }, () => cloneOf(remote));
    const writers = [...clones, clones[0]].map((clone, index) => start(clone, writer(index, 4, true)));
    await expectAllStored(writers, remote, 20);
    expect(clones[0].git("-C", remote, "rev-list", "--count", BRANCH)).toBe("20");
  },
  TIMEOUT_MS,
);

test(
  "kill -9 at random moments keeps every finished write, and leaves fsck clean",
  async () => {
    const workspace = createTestWorkspace({ git: true });
    const finished = [];
    for (const [round, delay] of fc.sample(fc.nat(60), { seed: 6, numRuns: 8 }).entries()) {
      const { started, ended, kill } = start(workspace, writer(round, Infinity));
      await started;
      await sleep(delay);
      kill();
      finished.push(...(await ended).ids);
      expect(workspace.git("fsck", "--strict", "--no-dangling")).toBe("");
    }
    finished.push(...(await start(workspace, writer("last", 1)).ended).ids);
    const stored = storedIds(workspace.root);
    expect(stored).toEqual(expect.arrayContaining([...finished, "last-0"]));
    expect(new Set(stored).size).toBe(stored.length);
  },
  TIMEOUT_MS,
);

test(
  "the ref lock and the lease of a killed process don't block the next",
  async () => {
    const workspace = createTestWorkspace({ git: true });
    const lock = `.git/refs/heads/${BRANCH}.lock`;
    workspace.write({ [lock]: "" });
    utimesSync(join(workspace.root, lock), 1, 1);
    const ledger = await workspace.host.resolve(ledgerService);
    await ledger.write({
      message: "Fact",
      changes: [{ path: "facts.jsonl", mode: "append", record: { id: "a" } }],
    });
    expect(storedIds(workspace.root)).toEqual(["a"]);

    const name = { prefix: "", key: "go" };
    const holder = start(
      workspace,
      `await (await resolve("ledger.leases")).hold(${JSON.stringify(name)}, () => new Promise(() => console.log("held")));`,
    );
    await holder.started;
    const leases = await workspace.host.resolve(leasesService);
    await expect(leases.hold(name, async () => "ran")).rejects.toMatchObject({ code: "lease-held" });
    holder.kill();
    await holder.ended;
    expect(await leases.hold(name, async () => "ran")).toBe("ran");
  },
  TIMEOUT_MS,
);
