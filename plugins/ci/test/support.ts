import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";

export const TOKEN = "token-of-this-test";
export const GREEN = {
  branch: "main",
  phases: { lint: ["lint"], unit: ["unit (*)"], mac: { runs: ["mac"], skipped: "pass" }, docs: ["docs"] },
  require: ["unit", "lint", "mac"],
};

export function run(id, name, conclusion = "success") {
  return { id, name, conclusion, status: conclusion ? "completed" : "in_progress", html_url: null };
}

export const PASSING = [run(1, "lint"), run(2, "unit (x64)"), run(3, "unit (arm)"), run(4, "mac", "skipped")];

const servers = [];
afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

/** GitHub's check-runs API on loopback. `script` holds replies to give first, as [status, headers, body]. */
async function startForge() {
  const forge = { runs: {}, script: [], requests: [], beforeReply: async () => undefined };
  const server = createServer(async (request, response) => {
    forge.requests.push(request);
    await forge.beforeReply();
    const url = new URL(request.url, "http://localhost");
    const all = forge.runs[/^\/repos\/acme\/shop\/commits\/(\w+)\/check-runs$/.exec(url.pathname)?.[1]] ?? [];
    const [size, page] = ["per_page", "page"].map((name) => Number(url.searchParams.get(name)));
    const listing = { total_count: all.length, check_runs: all.slice((page - 1) * size, page * size) };
    const [status, headers, body] = forge.script.shift() ?? [200, {}, listing];
    response.writeHead(status, headers).end(JSON.stringify(body ?? {}));
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(forge, { url: `http://127.0.0.1:${server.address().port}/` });
}

/** A workspace that is pushed to a bare remote, and a forge that knows no runs yet. */
export async function setUp({ remoteName = "origin", green = GREEN, hostConfig } = {}) {
  const forge = await startForge();
  const env = { GITHUB_API_URL: forge.url, GITHUB_REPOSITORY: "acme/shop", GITHUB_TOKEN: TOKEN };
  const workspace = createTestWorkspace({ declaration: { ci: { green } }, git: true, env, hostConfig });
  const bare = mkdtempSync(join(tmpdir(), "remote-"));
  workspace.git("init", "--quiet", "--bare", "--initial-branch=main", bare);
  workspace.git("remote", "add", remoteName, bare);
  const push = () => workspace.git("push", "--quiet", remoteName, "main");
  push();

  const remote = (...args) => workspace.git("--git-dir", bare, ...args);
  const clone = (...options) => {
    const other = createTestWorkspace({ declaration: null, env });
    other.git("clone", "--quiet", ...options, `file://${bare}`, ".");
    return other;
  };
  const tick = async (input = {}, where = workspace) => (await where.host.run("ci tick", input)).data;
  return { forge, workspace, head: workspace.git("rev-parse", "HEAD"), bare, remote, push, clone, tick };
}
