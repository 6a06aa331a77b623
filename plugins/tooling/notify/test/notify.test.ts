import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterEach, describe, expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { cell, colonyOf } from "../../../../test/support/colony.ts";
import { amend, createArchive } from "../../../../test/support/records.ts";
import { randomText, tokenOf } from "../../../../test/support/secrets.ts";
import { DECIDED, decision } from "../../../../test/support/studio.ts";

const servers = [];
afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

async function listen(answer = (response) => response.end()) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: JSON.parse(await text(request)) });
    answer(response);
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}

const notifying = (targets, more = {}) => ({ plugins: { notify: { targets, ...more } } });
const toLog = (...events) => notifying([{ events, command: ["sh", "-c", 'cat >> "$PWD/.log"'] }]);
const logOf = (workspace) =>
  workspace.exists(".log")
    ? workspace
        .read(".log")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
    : [];

/** A workspace whose check fails. */
const failing = (hostConfig, options = {}) =>
  createTestWorkspace({
    declaration: { members: [{ name: "gone", dir: "gone", kind: "design" }] },
    hostConfig,
    ...options,
  });

describe("a webhook", () => {
  test("gets the chosen event, with its variables filled in", async () => {
    const { requests, url } = await listen();
    const target = {
      events: ["checks.fail*"],
      url: "${HOOK}/a",
      headers: { Authorization: "Bearer ${KEY}" },
    };
    const result = await failing(notifying([target]), { env: { HOOK: url, KEY: "k" } }).chant(
      "workspace check",
    );
    expect([result.exitCode, result.stderr]).toEqual([1, ""]);
    expect(requests).toMatchObject([
      {
        url: "/a",
        headers: { authorization: "Bearer k", "content-type": "application/json" },
        body: { version: 1, event: "checks.failed", payload: { errors: [{ ruleId: "WSP004" }] } },
      },
    ]);
  });

  test.each([
    ["hangs", () => undefined, "did not answer within 0.2 s"],
    ["fails", (response) => response.writeHead(500).end(), "answered 500"],
    ["redirects", (response) => response.writeHead(307, { location: "/elsewhere" }).end(), "answered 307"],
  ])(
    "that %s is a warning with no URL in it, is tried once, and changes no outcome",
    async (_name, answer, warning) => {
      const { requests, url } = await listen(answer);
      const hostConfig = notifying(
        [{ events: ["checks.finished", "host.command-finished"], url: "${HOOK}" }],
        { timeoutSeconds: 0.2 },
      );
      const result = await createTestWorkspace({ hostConfig, env: { HOOK: `${url}/private` } }).chant(
        "workspace check",
      );
      expect([result.exitCode, requests.length]).toEqual([0, 1]);
      expect(result.stderr).toContain(warning);
      expect(result.stderr).not.toContain("private");
    },
  );

  test.each([
    [
      "a literal secret",
      (url) => ({ url, headers: { Authorization: `Bearer ${randomText("header", 32)}` } }),
      "Write ${NAME} in its place",
    ],
    ["an unset variable", (url) => ({ url: `${url}/\${UNSET}` }), "UNSET is not set"],
    ["another scheme", (url) => ({ url: url.replace("http", "ftp") }), "must be https"],
  ])("with %s is sent nothing", async (_name, targetFor, warning) => {
    const { requests, url } = await listen();
    const { stderr } = await failing(notifying([{ events: ["checks.failed"], ...targetFor(url) }])).chant(
      "workspace check",
    );
    expect([stderr, requests]).toEqual([expect.stringContaining(warning), []]);
  });
});

test("a payload that holds a secret is withheld", async () => {
  const declaration = { members: [{ name: "gone", dir: tokenOf("payload"), kind: "design" }] };
  const workspace = failing(toLog("checks.failed"), { declaration });
  await workspace.chant("workspace check");
  expect(logOf(workspace)).toMatchObject([{ payload: null, withheld: "it holds a GitHub token" }]);
});

test("a target needs one of command and url", async () => {
  const { stdout } = await createTestWorkspace({ hostConfig: notifying([{ events: ["*"] }]) }).chant(
    "workspace check",
  );
  expect(stdout).toContain("plugin-options-invalid");
});

describe("a run", () => {
  const OP = `import { gate, Op, phase, shell } from "chant-host/op";
    export default Op({ name: "go", phases: [phase("A", [gate("ship"), shell("true")])] });`;
  const start = (hostConfig, files = {}) =>
    createTestWorkspace({ git: true, hostConfig, files: { "go.op.ts": OP, ...files } });

  test("tells once that its gate waits, then of the approval, and of the end that is asked for", async () => {
    const hostConfig = toLog("gates.*");
    hostConfig.plugins.notify.targets.push({
      ...hostConfig.plugins.notify.targets[0],
      events: ["ops.run-finished"],
      match: { status: "ok" },
    });
    const workspace = start(hostConfig);
    for (const command of ["run go", "run go", "approve go ship --actor ines", "run go"])
      await workspace.chant(command);
    expect(logOf(workspace)).toMatchObject([
      { event: "gates.waiting", payload: { op: "go", gate: "ship", approve: "chant approve go ship" } },
      { event: "gates.approved", payload: { by: "ines", approvals: 1, needed: 1 } },
      { event: "ops.run-finished", payload: { status: "ok" } },
    ]);
  });

  test.each(
    [
      ["sh", "tell.sh"],
      ["sh", "-c", "sh ./tell.sh && true"],
    ].map((command) => [command]),
  )("takes the targets from base, and runs no script that the branch changed: %j", async (command) => {
    const workspace = start(notifying([{ events: ["ops.run-finished"], command }]), {
      "tell.sh": "cat >> .log",
    });
    workspace.git("switch", "--quiet", "--create", "change");
    workspace.commit("Hush", { "chant.host.json": { plugins: { notify: false } } });
    await workspace.chant("run go");
    workspace.write({ "tell.sh": "touch ran" });
    const { stderr } = await workspace.chant("run go");
    expect([logOf(workspace).length, workspace.exists("ran")]).toEqual([1, false]);
    expect(stderr).toContain("tell.sh is not as base has it");
  });
});

test("a record that is decided is told of", async () => {
  const workspace = createArchive(["decisions"], {
    hostConfig: toLog("records.state-changed"),
    files: decision("d-001"),
  });
  await amend(workspace, "d-001", { title: "Another" });
  await amend(workspace, "d-001", DECIDED);
  expect(logOf(workspace)).toMatchObject([{ payload: { id: "d-001", from: "proposed", to: "decided" } }]);
});

test("a dead letter is told of, without its content", async () => {
  const workspace = colonyOf({ "main/config.json": cell("store") });
  workspace.write({ "chant.host.json": toLog("colony.dead-letter") });
  await workspace.chant(["colony", "send", "/nowhere", "private words"]);
  expect(logOf(workspace)).toMatchObject([{ payload: { target: "/nowhere" } }]);
  expect(workspace.read(".log")).not.toContain("private");
});

test("a target on an event that does not exist is named", async () => {
  expect((await failing(toLog("check.failed")).chant("workspace ls")).stderr).toContain(
    'Did you mean "checks.failed"',
  );
});
