import { expect, test } from "@jest/globals";
import { gitService, processesService } from "chant-host/plugin";
import { createTestWorkspace } from "chant-host/testing";
import { failureOf } from "../../../../test/support/plugins.ts";

const workspace = createTestWorkspace({ git: true, env: { GREETING: "hello" } });
const run = async (...args) => (await workspace.host.resolve(processesService)).run(...args);

test("a process gets its input, environment and arguments as they are", async () => {
  const result = await run("sh", ["-c", 'cat; echo "$GREETING $0" >&2; exit 3', "$(id) é"], { input: "in" });
  expect(result).toEqual({ exitCode: 3, stdout: "in", stderr: "hello $(id) é\n", failure: null });
});

test("each way to fail has its name", async () => {
  expect((await run("no-such-program", [])).failure).toBe("not-started");
  expect((await run("sh", ["-c", "sleep 60 & wait"], { timeoutMs: 50 })).failure).toBe("timed-out");
  expect((await run("sleep", ["60"], { signal: AbortSignal.timeout(50) })).failure).toBe("aborted");
  expect((await run("yes", [], { maxOutputBytes: 1000 })).failure).toBe("output-too-large");
  expect((await run("sh", ["-c", "kill -9 $$"])).failure).toBe("killed");
});

test("a process that it leaves behind, holding its output, is not waited for", async () => {
  const leaveOne = `const child = child_process.spawn("sleep", ["600"], { detached: true, stdio: "inherit" });
    child.unref(); console.log(String(child.pid));`;
  const results = await Promise.all([
    run(process.execPath, ["-e", leaveOne], { mayLeaveDaemon: true }),
    run(process.execPath, ["-e", `${leaveOne} console.error("e".repeat(99))`], { maxOutputBytes: 50 }),
  ]);
  for (const { stdout } of results) process.kill(Number.parseInt(stdout));
  expect(results).toMatchObject([{ exitCode: 0, failure: null }, { failure: "output-too-large" }]);
});

test("git's silent exit 1 is a failure, empty input ends, and its variables pass", async () => {
  const repository = (await workspace.host.resolve(gitService)).open();
  expect((await failureOf(repository.run(["rev-parse", "--verify", "--quiet", "nope"]))).code).toBe(
    "git-failed",
  );
  expect(await repository.run(["hash-object", "--stdin"], { input: "" })).toMatch(/^e69de29/);
  expect(await repository.run(["var", "GIT_AUTHOR_IDENT"], { env: { GIT_AUTHOR_NAME: "Other" } })).toMatch(
    /^Other /,
  );
});

test("many objects, large and binary, come back whole and in order", async () => {
  const large = Buffer.alloc(3_000_000, "\n\0\xff", "latin1");
  workspace.commit("Add", { large, empty: "", small: "x" });
  const repository = (await workspace.host.resolve(gitService)).open();
  const objects = await Promise.all(
    ["small", "large", "absent", "empty", "small"].map((path) => repository.readObject(`HEAD:${path}`)),
  );
  expect(objects.map((object) => object?.content.length)).toEqual([1, large.length, undefined, 0, 1]);
  expect(objects[1].content.equals(large)).toBe(true);
});
