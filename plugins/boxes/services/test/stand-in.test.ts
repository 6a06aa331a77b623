import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { assertMatchesSchema } from "chant-host/testing";
import { ledgerLines } from "../../../../test/support/ledger.ts";
import { box, EXAMPLE, idle, serve, withStandIn } from "./support.ts";

test("an HTTP service is applied, seen healthy, stopped, seen drifted, and restarted by a converge tick", async () => {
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

  workspace.supervisor("stop", "site");
  const drifted = await workspace.chant("workspace box services status --json");
  await assertMatchesSchema("box-services-status", drifted.json());
  expect([drifted.exitCode, drifted.json()]).toMatchObject([
    1,
    { resources: [{ name: "site", status: "drifted" }] },
  ]);

  expect(await runOp("watch")).toMatchObject({ exitCode: 0 });
  const response = await fetch(url);
  expect(await response.text()).toBe("The kiln is lit.\n");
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
  workspace.byHand("ssh", 600);
  await workspace.apply({ member: "kiln" });
  await workspace.apply({ member: "moss" });
  workspace.supervisor("delete", "reused");
  workspace.byHand("reused", 601);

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

test("two applies at once create a service once", async () => {
  const workspace = withStandIn([box("kiln", [idle("app")])]);
  expect((await Promise.all([workspace.apply(), workspace.apply()])).flat().sort()).toEqual([
    "app created",
    "app left",
  ]);
});

test.each([
  ["exits within its duration", { cmd: "true", duration: "60s" }],
  ["has no duration, and no such program", { cmd: "./absent" }],
])("a service that %s fails every apply", async (_name, fields) => {
  const workspace = withStandIn([box("kiln", [idle("app", fields)])]);
  for (let round = 0; round < 2; round += 1)
    await expect(workspace.apply()).rejects.toMatchObject({ code: "service-died" });
  expect(workspace.listed()).toEqual([]);
});

test("a service runs in the workspace root, with its declared variables and none of the caller's", async () => {
  const app = (mode) => idle("app", { "x-services": { env: { MODE: mode, PLACE: "${TOWN} ${TOWN}" } } });
  const workspace = withStandIn([box("kiln", [app("a")])], { env: { TOWN: "ely", DEPLOY_TOKEN: "x" } });
  const processOf = (index) => {
    const at = `/proc/${workspace.listed()[index].state.pid}`;
    const variables = readFileSync(`${at}/environ`, "utf8").split("\0");
    return [readlinkSync(`${at}/cwd`), variables.filter((pair) => pair && !/^(HOME|PATH)=/.test(pair))];
  };
  await workspace.apply();
  expect(processOf(0)).toEqual([workspace.root, ["MODE=a", "PLACE=ely ely", "CHANT_APPLIED_BY=test/kiln"]]);
  expect(await workspace.apply()).toEqual(["app left"]);
  workspace.declare(box("kiln", [app("b")]));
  expect(await workspace.apply()).toEqual(["app replaced"]);
  workspace.byHand("bare", 600);
  expect(processOf(1)).toEqual(["/", []]);
});

test("the stand-in refuses what a sprite refuses, and starts a crashed service again", async () => {
  const workspace = withStandIn([]);
  workspace.byHand("db", 600, "--http-port", "80");
  workspace.byHand("web", 600, "--needs", "db");
  for (const verb of ["delete", "stop", "restart"])
    expect(() => workspace.supervisor(verb, "db")).toThrow(/web/);
  expect(() => workspace.byHand("other", 600, "--http-port", "81")).toThrow(/409/);
  expect(() => workspace.byHand("other", 600, "--cwd", "/")).toThrow(/no flag/);
  process.kill(workspace.listed()[0].state.pid, "SIGKILL");
  while (workspace.listed()[0].state.restart_count === 0) await sleep(100);
  expect(workspace.states()).toEqual(["db running 600", "web running 600"]);
});
