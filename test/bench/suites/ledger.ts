import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createHost } from "chant-host";
import { ledgerService } from "chant-host/contracts/ledger";
import type { LedgerChange } from "chant-host/plugin";
import { git } from "../files.ts";
import { addHistory, addOps, addSignedBranch, generateLedger } from "../ledgers.ts";
import { BENCH_ENV, chant, median, NODE_START, run, timeCall, timeSideBySide } from "../measure.ts";
import { amount, multipleOf } from "../report.ts";
import type { Figure, Row } from "../report.ts";
import { survey } from "../survey.ts";
import type { Job } from "../survey.ts";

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

function jobs(key: string): (Job | string)[] {
  const approve = `approve deploy ship --actor github:ines --sign ${key}`;
  const request = (root: string): void => void run(chant(root, "run deploy --gated-exit 0"));
  const approved = (root: string): void => {
    request(root);
    run(chant(root, approve));
  };
  return [
    "workspace status prod",
    "ledger show",
    "ledger log",
    "ledger log gates",
    "ledger fetch",
    "ledger push",
    "run list",
    { line: "run hello", label: "`run`, one step" },
    { line: "run watch", label: "`run`, a converge tick" },
    { line: "run deploy", label: "`run`, through a signed gate", prepare: approved },
    { line: "run deploy", label: "`run`, stopping at a gate", exitCode: 3 },
    { line: approve, label: "`approve --sign`, with its push" },
    "workspace verify --require attested",
    "workspace signers",
    "workspace signers rotate",
    { line: `workspace signers sign --key ${key}`, label: "`signers sign`" },
  ];
}

/** Gives a ledger a past, Ops, signed commits and a remote on this disk. */
function furnish(root: string, key: string, scale: number): void {
  addHistory(root, { commits: 100 * scale, ticks: 100 * scale });
  addOps(root, scale);
  git(root, "clone", "--quiet", "--bare", ".", `${root}.git`);
  git(root, "remote", "add", "origin", `${root}.git`);
  addSignedBranch(root, key, scale);
}

export default async function* ledger(scratch: string): AsyncGenerator<Row> {
  const key = join(scratch, "key");
  run({ argv: ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key] });
  const small = generateLedger(join(scratch, "small"), key, { members: 10, releases: 5 });
  yield await guardedAppend(small, key);

  const approve = chant(join(small, "m0"), `approve release ship --actor github:ines --sign ${key}`);
  const few = timeSideBySide({ node: NODE_START, approve }, 15);
  yield multipleOf("`approve --sign`, with no remote", few.approve, "a Node start", few.node, 8);

  const large = generateLedger(join(scratch, "large"), key, { members: 200, releases: 500 });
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

  furnish(small, key, 1);
  furnish(large, key, 200);
  const sites = [
    { label: "10 members, 100 ledger commits", root: small },
    { label: "200 members and Ops, 20,000 ledger commits", root: large },
  ] as const;
  yield* survey(...sites, jobs(key));
}
