import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { CLI } from "../../../../test/support/project.ts";
import { entry, workspaceWith } from "./support.ts";

const STORE = ".git/chant/generated";

test("every kind of uncommitted work survives a generator that tramples on it and fails", async () => {
  const script = `
    for f in out.txt clean edited staged unwatched café.md deleted ignored.txt; do echo generator > $f; done
    rm untracked link; chmod -x run; rm -r dir; echo x > dir; mkdir -p new/deep; echo x > new/deep/f; echo x > empty/f
    echo > ../.gitignore; git add clean; exit 1`;
  const committed = ["clean", "edited", "staged", "unwatched", "deleted", "dir/f"].map((name) => [
    `app/${name}`,
    "committed",
  ]);
  const workspace = workspaceWith(script, {
    generated: [entry(), entry({ path: "ignored.txt" })],
    files: { ...Object.fromEntries(committed), ".gitignore": ".env\nignored.txt\n" },
  });
  workspace.write({ "app/staged": "staged" });
  workspace.git("add", "app/staged");
  workspace.git("update-index", "--assume-unchanged", "app/unwatched");
  const mine = ["out.txt", "edited", "unwatched", "café.md", "untracked", "run", ".env", "ignored.txt"];
  workspace.write({
    ...Object.fromEntries(mine.map((name) => [`app/${name}`, "mine"])),
    "app/deleted": null,
    "app/empty/": "",
  });
  chmodSync(join(workspace.root, "app/run"), 0o755);
  symlinkSync("nowhere", join(workspace.root, "app/link"));
  const names = () => readdirSync(join(workspace.root, "app"), { recursive: true }).sort();
  const before = names();

  expect((await workspace.host.run("workspace generate", {})).data.runs).toMatchObject([
    { status: "failed" },
  ]);
  expect(names()).toEqual(before);
  for (const name of mine) expect([name, workspace.read(`app/${name}`)]).toEqual([name, "mine"]);
  expect(["clean", "staged", "dir/f"].map((name) => workspace.read(`app/${name}`))).toEqual([
    "committed",
    "staged",
    "committed",
  ]);
  expect(statSync(join(workspace.root, "app/run")).mode & 0o777).toBe(0o755);
  expect(readlinkSync(join(workspace.root, "app/link"))).toBe("nowhere");
});

test("a shared command runs once, prints nothing to stdout, and leaves no backup", async () => {
  const workspace = workspaceWith("echo ran | tee -a ../.git/runs; echo new | tee out.txt > two.txt", {
    generated: [entry(), entry({ path: "two.txt", generator: "sh  'gen.sh'" })],
    files: { "app/two.txt": "new\n" },
  });
  const result = await workspace.chant("workspace generate --json");
  expect(result.json().runs).toMatchObject([{ changed: ["app/out.txt"] }]);
  expect(workspace.read(".git/runs")).toBe("ran\n");
  expect(readdirSync(join(workspace.root, STORE))).toEqual([]);
});

async function stopMidway(signal) {
  const workspace = workspaceWith(
    "echo generator > out.txt; echo $$ > ../.git/p; mv ../.git/p ../.git/pid; exec sleep 60",
  );
  workspace.write({ "app/out.txt": "mine" });
  const options = { cwd: workspace.root, env: workspace.env, stdio: "ignore" };
  const child = spawn(process.execPath, [CLI, "workspace", "generate"], options);
  while (!workspace.exists(".git/pid")) await sleep(20);
  child.kill(signal);
  expect((await once(child, "exit"))[1]).toBe(signal);
  return workspace;
}

test.each(["SIGINT", "SIGTERM"])("%s puts the tree back before the process ends", async (signal) => {
  expect((await stopMidway(signal)).read("app/out.txt")).toBe("mine");
});

test("after SIGKILL nothing runs until --restore has put the work back", async () => {
  const workspace = await stopMidway("SIGKILL");
  process.kill(Number(workspace.read(".git/pid")));
  // The dead process's lock would only go stale after ten seconds.
  workspace.write({ [`${STORE}.lock`]: null });

  await expect(workspace.host.run("workspace generate", {})).rejects.toMatchObject({
    code: "generated-run-killed",
  });
  const { data } = await workspace.host.run("workspace generate", { restore: true });
  expect(data.restored).toEqual(["app/out.txt"]);
  expect(workspace.read("app/out.txt")).toBe("mine");
});

test("two runs at once take turns", async () => {
  const workspace = workspaceWith("mkdir ../.git/busy && sleep 0.2 && rmdir ../.git/busy && touch out.txt");
  const results = await Promise.all([1, 2].map(() => workspace.chant("workspace generate")));
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0]);
});

test("what a clean filter hides from git survives a generator that fails", async () => {
  const workspace = workspaceWith("echo generator > a.nb; exit 1");
  workspace.git("config", "filter.strip.clean", "sed /^OUT/d");
  workspace.commit("Add", { ".gitattributes": "*.nb filter=strip", "app/a.nb": "code\nOUT result\n" });
  await workspace.host.run("workspace generate", {});
  expect(workspace.read("app/a.nb")).toBe("code\nOUT result\n");
});
