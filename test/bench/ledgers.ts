import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { commitAll, git, writeFile } from "./files.ts";

export interface LedgerSize {
  readonly members: number;
  /** Of each member. */
  readonly releases: number;
}

type Files = Readonly<Record<string, string>>;

const hex = (seed: string): string => createHash("sha256").update(seed).digest("hex");
const range = (length: number): number[] => [...Array(length).keys()];

const PENDING = JSON.stringify({
  version: 1,
  kind: "pending",
  op: "release",
  gate: "ship",
  planDigest: `sha256:${hex("plan")}`,
  timestamp: "2026-01-01T00:00:00.000Z",
  expiresAt: "2999-01-01T00:00:00.000Z",
});

function release(member: number, index: number): string {
  const id = hex(`${member}/${index}`);
  const timestamp = new Date(Date.UTC(2026, 0, 1, index)).toISOString();
  const [component, digest, gitSha] = [`part-${index % 3}`, `sha256:${id}`, hex(id).slice(0, 40)];
  return JSON.stringify({
    actor: "ci",
    component,
    digest,
    env: "prod",
    gitSha,
    runId: `r-${index}`,
    timestamp,
    version: 1,
  });
}

function commitToLedger(root: string, commits: readonly Files[]): void {
  const parent = git(root, "for-each-ref", "--format=from %(objectname)", "refs/heads/chant/lifecycle");
  const header = "commit refs/heads/chant/lifecycle\ncommitter Bench <bench@example.com> 1 +0000\ndata 0\n";
  const input = commits.map((files, index) => {
    const entries = Object.entries(files).map(
      ([path, text]) => `M 100644 inline ${path}\ndata ${text.length}\n${text}\n`,
    );
    return header + (index === 0 && parent ? `${parent}\n` : "") + entries.join("");
  });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: root, input: input.join("") });
}

/** Every member has its releases, and a pending request at a signed gate. */
export function generateLedger(root: string, key: string, size: LedgerSize): string {
  const members = range(size.members).map((index) => ({
    name: `m${index}`,
    dir: `m${index}`,
    kind: "design",
  }));
  for (const { dir } of members) writeFile(root, `${dir}/README.md`, dir);
  const identity = { attribution: "identified", gates: { ship: {} } };
  writeFile(root, "chant.workspace.json", { name: "bench", schema: 1, members, identity });
  writeFile(root, ".chant/allowed_signers", `github:ines ${readFileSync(`${key}.pub`, "utf8")}`);
  writeFile(root, ".gitignore", "dist\n");
  commitAll(root);
  const files = range(size.members).flatMap((member): [string, string][] => [
    [
      `_members/m${member}/prod/releases.jsonl`,
      range(size.releases)
        .map((index) => release(member, index))
        .join("\n"),
    ],
    [`_members/m${member}/_gates/release.jsonl`, PENDING],
  ]);
  commitToLedger(root, [Object.fromEntries(files)]);
  return root;
}

/** Commits that record runs, a hundred to a file, and then one file of ticks. */
export function addHistory(root: string, { commits, ticks }: { commits: number; ticks: number }): void {
  const line = (id: number): string => `{"id":"${id}","status":"ok","version":1}\n`;
  const runs = range(commits).map((index) => ({
    [`old/runs__op${Math.floor(index / 100)}.jsonl`]: range((index % 100) + 1)
      .map(line)
      .join(""),
  }));
  const tick = (id: number): string =>
    JSON.stringify({ op: "watch", runId: hex(String(id)), outcomes: [], version: 1 });
  commitToLedger(root, [...runs, { "local/converge.jsonl": range(ticks).map(tick).join("\n") }]);
}

const IMPORTS =
  'import { ConvergeOp, eq, gate, Op, phase, report, shell, when } from "@intentius/chant/op";\n';

/** The Ops `hello`, `deploy` and `watch` at the root, among others that are not run. */
export function addOps(root: string, others: number): void {
  const write = (name: string, steps: string): void =>
    writeFile(
      root,
      `ops/${name}.op.ts`,
      `${IMPORTS}export default Op({ name: "${name}", phases: [phase("Go", [${steps}])] });\n`,
    );
  write("hello", 'shell("true")');
  write("deploy", 'gate("ship"), shell("true")');
  for (const index of range(others)) write(`other${index}`, `shell("echo ${index}")`);
  const observe = `shell("echo '{}'", { json: true })`;
  const rule = 'when(eq("status", "drifted"), report("down"), { id: "down", why: "it should be up" })';
  writeFile(
    root,
    "ops/watch.op.ts",
    `${IMPORTS}export const { op } = ConvergeOp({ name: "watch", observe: ${observe}, rules: [${rule}] });\n`,
  );
  commitAll(root, "Add Ops");
}

/** Leaves a branch of signed commits checked out, and an edit of the signers file to rotate to. */
export function addSignedBranch(root: string, key: string, commits: number): void {
  git(root, "switch", "--quiet", "--create", "topic");
  const signing = ["-c", "gpg.format=ssh", "-c", `user.signingkey=${key}`];
  for (const index of range(commits))
    git(root, ...signing, "commit", "--quiet", "--allow-empty", "-S", "-m", `Work ${index}`);
  writeFile(root, ".chant/allowed_signers", `github:ines,github:omar ${readFileSync(`${key}.pub`, "utf8")}`);
}
