import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { assertMatchesSchema } from "chant-host/testing";
import { ledgerLines } from "../../../test/support/ledger.ts";
import { box, EXAMPLE, idle, serve, withStandIn } from "./support.ts";

test("an HTTP service is applied, seen healthy, killed, seen drifted, and restarted by a converge tick", async () => {
  const { port, url, close } = await serve(() => undefined);
  close();
  const declaration = readFileSync(join(EXAMPLE, "chant.workspace.json"), "utf8").replaceAll(
    "18473",
    String(port),
  );
  const workspace = withStandIn([], {
    copy: { ".": EXAMPLE },
    files: { "chant.workspace.json": declaration },
    git: true,
  });
  const runOp = (op) => workspace.chant(`run ${op}`, { cwd: "kiln" });

  expect(await runOp("up")).toMatchObject({ exitCode: 0 });
  expect(await workspace.observe()).toEqual(["site in-sync"]);
  await runOp("watch");

  process.kill(workspace.listed()[0].state.pid, "SIGKILL");
  const drifted = await workspace.chant("workspace box services status --json");
  await assertMatchesSchema("box-services-status", drifted.json());
  expect([drifted.exitCode, drifted.json()]).toMatchObject([
    1,
    { resources: [{ name: "site", status: "drifted" }] },
  ]);

  expect(await runOp("watch")).toMatchObject({ exitCode: 0 });
  expect(await (await fetch(url)).text()).toBe("The kiln is lit.\n");
  expect(ledgerLines(workspace.root, "_members/kiln/box/converge.jsonl")).toMatchObject([
    { outcomes: [] },
    { outcomes: [{ resource: "site", action: "ran", op: "revive" }] },
  ]);
});

test("pruning touches only what this box applied, and has not lost since", async () => {
  const other = box("moss", [idle("feed"), idle("shared")]);
  const kept = idle("app");
  const dropped = [idle("db"), idle("cron", { needs: ["db"] }), idle("reused"), idle("shared")];
  const workspace = withStandIn([box("kiln", [kept, ...dropped]), other]);
  workspace.supervisor("create", "ssh", "--cmd", "sleep", "--args", "600");
  await workspace.apply({ member: "kiln" });
  await workspace.apply({ member: "moss" });
  workspace.supervisor("delete", "reused");
  workspace.supervisor("create", "reused", "--cmd", "sleep", "--args", "601");

  workspace.declare(box("kiln", [kept]), other);
  expect(await workspace.apply({ member: "kiln", prune: false })).toEqual(["app left"]);
  expect(await workspace.apply({ member: "kiln", only: ["app"] })).toEqual(["app left"]);
  expect(await workspace.apply({ member: "kiln", dryRun: true })).toContain("db deleted");
  const { data } = await workspace.run("apply", { member: "kiln" });
  await assertMatchesSchema("box-services-apply", data);
  expect(data.services.map(({ name, action }) => `${name} ${action}`)).toEqual([
    "app left",
    "cron deleted",
    "db deleted",
  ]);
  expect(data.foreign).toEqual(["feed", "reused", "shared", "ssh"]);
  expect(workspace.listed().map(({ name, state }) => `${name} ${state.status}`)).toEqual(
    ["app", ...data.foreign].map((name) => `${name} running`),
  );
});

test("a box does not replace another box's service of the same name", async () => {
  const workspace = withStandIn(
    [box("kiln", [idle("app")]), box("moss", [idle("app", { cmd: "sleep 601" })])],
    { git: true },
  );
  await expect(workspace.apply()).rejects.toMatchObject({ code: "service-box-unknown" });
  workspace.write({ "kiln/src/": "" });
  await workspace.host.run("workspace box services apply", {}, { cwd: join(workspace.root, "kiln/src") });
  await expect(workspace.apply({ member: "moss" })).rejects.toMatchObject({ code: "service-conflict" });
  expect(workspace.listed()).toMatchObject([{ args: ["600"] }]);
});

test("the HTTP port moves, even to a service that its old holder needs, or from one that is dropped", async () => {
  const workspace = withStandIn([
    box("kiln", [idle("app"), idle("door", { needs: ["app"], httpPort: 8080 })]),
  ]);
  await workspace.apply();
  workspace.declare(box("kiln", [idle("app", { httpPort: 8080 }), idle("door", { needs: ["app"] })]));
  await expect(workspace.apply({ only: ["app"] })).rejects.toMatchObject({ code: "service-conflict" });
  expect(await workspace.apply()).toEqual(["app replaced", "door replaced"]);
  workspace.declare(box("kiln", [idle("web", { httpPort: 80 })]));
  expect(await workspace.apply()).toEqual(["web created", "door deleted", "app deleted"]);
  expect(workspace.listed()).toMatchObject([{ name: "web", http_port: 80 }]);
});

test("two applies at once create a service once, and one that dies in its duration fails", async () => {
  const workspace = withStandIn([box("kiln", [idle("app")])]);
  expect((await Promise.all([workspace.apply(), workspace.apply()])).flat().sort()).toEqual([
    "app created",
    "app left",
  ]);
  workspace.declare(box("kiln", [idle("app", { cmd: "false", duration: "5s" })]));
  await expect(workspace.apply()).rejects.toMatchObject({
    code: "supervisor-failed",
    remedy: expect.stringContaining("within 5s"),
  });
  workspace.declare(box("kiln", []));
  expect(await workspace.apply()).toEqual(["app deleted"]);
});
