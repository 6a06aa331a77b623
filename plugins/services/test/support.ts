import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { ROOT } from "../../../test/support/project.ts";

export const EXAMPLE = join(ROOT, "docs/examples/box");
export const STAND_IN = join(EXAMPLE, "tools/sprite-env.mjs");

const cleanUps = [];
afterEach(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));

export const box = (name, services) => ({ name, dir: name, kind: "design", box: { services } });
export const idle = (name, rest = {}) => ({ name, cmd: "sleep 600", ...rest });

export function machineEnv() {
  const home = mkdtempSync(join(tmpdir(), "machine-"));
  return { XDG_STATE_HOME: home, SPRITE_ENV_DIR: join(home, "sprite-env") };
}

function withCommands(workspace) {
  const run = (verb, input = {}) => workspace.host.run(`workspace box services ${verb}`, input);
  return {
    ...workspace,
    run,
    declare: (...members) =>
      workspace.write({ "chant.workspace.json": { name: "test", schema: 1, members } }),
    apply: async (input = {}) =>
      (await run("apply", input)).data.services.map(({ name, action }) => `${name} ${action}`),
    observe: async () => (await run("status")).data.resources.map(({ name, status }) => `${name} ${status}`),
  };
}

/** A workspace whose supervisor is the stand-in, which starts real processes. They are stopped after the test. */
export function withStandIn(members, rest = {}) {
  const hostConfig = { plugins: { services: { spriteEnv: STAND_IN } } };
  const workspace = createTestWorkspace({ declaration: { members }, hostConfig, env: machineEnv(), ...rest });
  const supervisor = (...args) =>
    execFileSync(STAND_IN, ["services", ...args], { env: workspace.env, encoding: "utf8" });
  const listed = () => JSON.parse(supervisor("list"));
  cleanUps.push(() => listed().forEach(({ name }) => supervisor("stop", name)));
  return { ...withCommands(workspace), supervisor, listed };
}

const SCRIPT = `#!/bin/sh
shift
[ "$1" = list ] && exec cat list.txt
printf '[%s]' "$@" >> calls.txt; echo >> calls.txt
[ ! -f refusal.txt ] || { cat refusal.txt >&2; exit 1; }
`;

/** A workspace whose `sprite-env`, found on PATH, prints a given list and notes every other call. */
export function withScript(services, list = "", { env = {}, options = {}, ...rest } = {}) {
  const workspace = createTestWorkspace({
    declaration: { members: [box("kiln", services)] },
    hostConfig: { plugins: { services: options } },
    files: { "bin/sprite-env": SCRIPT, "list.txt": list, "calls.txt": "" },
    env: { ...machineEnv(), PATH: `bin:${process.env.PATH}`, ...env },
    ...rest,
  });
  execFileSync("chmod", ["+x", join(workspace.root, "bin/sprite-env")]);
  return { ...withCommands(workspace), calls: () => workspace.read("calls.txt").split("\n").filter(Boolean) };
}

export async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => server.close().closeAllConnections();
  cleanUps.push(close);
  const { port } = server.address() as { port: number };
  return { port, url: `http://127.0.0.1:${port}`, close };
}
