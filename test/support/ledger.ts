import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createTestWorkspace } from "chant-host/testing";

export const BRANCH = "chant/lifecycle";

/** Gives a workspace a bare remote that holds its main, and returns the remote's path. */
export function addRemote(workspace, name = "origin") {
  const remote = mkdtempSync(join(tmpdir(), "remote-"));
  workspace.git("init", "--quiet", "--bare", "--template=", "--initial-branch=main", remote);
  workspace.git("remote", "add", name, remote);
  workspace.git("push", "--quiet", name, "main");
  return remote;
}

/** A clone with no user name configured. */
export function cloneOf(remote, options = {}, ...flags) {
  const clone = createTestWorkspace({ declaration: null, ...options });
  clone.git("clone", "--quiet", "--template=", ...flags, remote, ".");
  return clone;
}

/** A file of the ledger, byte for byte. */
export function ledgerFile(directory, path) {
  return execFileSync("git", ["show", `${BRANCH}:${path}`], { cwd: directory, encoding: "utf8" });
}

export function ledgerLines(directory, path) {
  return ledgerFile(directory, path)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Commits files to the ledger with git alone, past every guard. */
export function writeDirectly(workspace, files) {
  const parent = workspace.git("for-each-ref", "--format=from %(objectname)%0a", `refs/heads/${BRANCH}`);
  const entries = Object.entries<string>(files).map(
    ([path, text]) => `M 100644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
  );
  const now = Math.floor(Date.now() / 1000);
  const header = `commit refs/heads/${BRANCH}\ncommitter Test <test@example.com> ${now} +0000\ndata 6\nDirect\n`;
  const input = header + (parent && `${parent}\n`) + entries.join("");
  execFileSync("git", ["fast-import", "--quiet"], { cwd: workspace.root, input });
}

export const jsonLines = (...records) => records.map((record) => JSON.stringify(record)).join("\n");
