import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createHost } from "chant-host";
import { ledgerService } from "chant-host/contracts/ledger";
import type { LedgerChange } from "chant-host/plugin";
import { commitAll, writeFile } from "../files.ts";
import { BENCH_ENV, chant, median, NODE_START, run, timeCall, timeSideBySide } from "../measure.ts";
import { amount, multipleOf } from "../report.ts";
import type { Figure } from "../report.ts";

const hex = (seed: string): string => createHash("sha256").update(seed).digest("hex");
const PLAN = `sha256:${hex("plan")}`;

function release(member: number, index: number): object {
  const id = hex(`${member}/${index}`);
  const timestamp = new Date(Date.UTC(2026, 0, 1, index)).toISOString();
  const [component, digest, gitSha] = [`part-${index % 3}`, `sha256:${id}`, hex(id).slice(0, 40)];
  return { actor: "ci", component, digest, env: "prod", gitSha, runId: `r-${index}`, timestamp, version: 1 };
}

/** Every member has its releases, and a pending gate. */
function writeLedger(root: string, members: number, releases: number): void {
  const times = { timestamp: "2026-01-01T00:00:00.000Z", expiresAt: "2999-01-01T00:00:00.000Z" };
  const gate = JSON.stringify({
    version: 1,
    kind: "pending",
    op: "release",
    gate: "ship",
    planDigest: PLAN,
    ...times,
  });
  const file = (path: string, text: string): string =>
    `M 100644 inline ${path}\ndata ${text.length}\n${text}\n`;
  const files = Array.from({ length: members }, (_, member) => {
    const lines = Array.from({ length: releases }, (_each, index) => JSON.stringify(release(member, index)));
    return (
      file(`_members/m${member}/prod/releases.jsonl`, lines.join("\n")) +
      file(`_members/m${member}/_gates/release.jsonl`, gate)
    );
  });
  const header = "commit refs/heads/chant/lifecycle\ncommitter Bench <bench@example.com> 1 +0000\ndata 0\n";
  execFileSync("git", ["fast-import", "--quiet"], { cwd: root, input: header + files.join("") });
}

function generate(root: string, count: number, releases: number, key: string): string {
  const members = Array.from({ length: count }, (_, index) => ({
    name: `m${index}`,
    dir: `m${index}`,
    kind: "design",
  }));
  for (const { dir } of members) writeFile(root, `${dir}/README.md`, dir);
  const identity = { attribution: "identified", gates: { ship: {} } };
  writeFile(root, "chant.workspace.json", { name: "bench", schema: 1, members, identity });
  writeFile(root, ".chant/allowed_signers", `github:ines ${readFileSync(`${key}.pub`, "utf8")}`);
  commitAll(root);
  writeLedger(root, count, releases);
  return root;
}

function gitProcesses(root: string, args: string): number {
  const trace = join(root, ".git/trace");
  rmSync(trace, { force: true });
  run(chant(root, args, { env: { GIT_TRACE: trace } }));
  return existsSync(trace) ? readFileSync(trace, "utf8").split("built-in: git").length - 1 : 0;
}

/** Each append passes the gate guard, which verifies its seal. */
async function guardedAppend(root: string, key: string): Promise<Figure> {
  const host = createHost({ cwd: join(root, "m1"), env: BENCH_ENV });
  const { data } = await host.run("approve", {
    op: "release",
    gate: "ship",
    actor: "github:ines",
    sign: key,
  });
  const { record } = data as Pick<LedgerChange, "record">;
  const ledger = await host.resolve(ledgerService);
  const changes: LedgerChange[] = [{ path: "_members/m1/_gates/release.jsonl", mode: "append", record }];
  const times = { append: [] as number[], git: [] as number[] };
  for (let round = 0; round < 5; round += 1) {
    times.append.push(await timeCall(() => ledger.write({ message: "Gate resolution record", changes })));
    times.git.push(await timeCall(() => run({ argv: ["git", "rev-parse", "HEAD"], cwd: root })));
  }
  return multipleOf(
    "A guarded ledger append, through the library",
    median(times.append),
    "`git rev-parse`",
    median(times.git),
    15,
  );
}

export default async function* ledger(scratch: string): AsyncGenerator<Figure> {
  const key = join(scratch, "key");
  run({ argv: ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key] });
  const small = generate(join(scratch, "small"), 10, 5, key);
  yield await guardedAppend(small, key);

  const approve = chant(join(small, "m0"), `approve release ship --actor github:ines --sign ${key}`);
  const few = timeSideBySide({ node: NODE_START, approve }, 15);
  yield multipleOf("`approve --sign`, with no remote", few.approve, "a Node start", few.node, 8);

  const large = generate(join(scratch, "large"), 200, 500, key);
  const status = "workspace status prod --json";
  const many = timeSideBySide({ node: NODE_START, status: chant(large, status) });
  yield multipleOf(
    "`status`, 200 members with 500 releases each",
    many.status,
    "a Node start",
    many.node,
    22,
  );
  const [atTen, atTwoHundred] = [gitProcesses(small, status), gitProcesses(large, status)];
  yield amount(
    "Git processes of that `status`, held to the count at 10 members",
    atTwoHundred,
    "processes",
    atTen,
  );
}
