import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createHost } from "chant-host";
import { commitAll, git, writeFile } from "../files.ts";
import { BENCH_ENV, chant, NODE_START, run, timeCall, timeSideBySide } from "../measure.ts";
import type { Command } from "../measure.ts";
import { multipleOf } from "../report.ts";
import type { Row } from "../report.ts";
import { survey } from "../survey.ts";
import type { Site } from "../survey.ts";

const SHIPPER = { CHANT_SHIP_BY: "github:ines" };
const sourcePath = (index: number): string => `app/src/d${index % 20}/d${index % 400}/f${index}.js`;

let edits = 0;

function editTen(root: string): void {
  edits += 1;
  for (let index = 0; index < 10; index += 1)
    appendFileSync(join(root, sourcePath(index * 7)), `// ${edits}\n`);
}

/** The app profile with this many files, a mirror, a target for exports, and one release. */
function plantBox(root: string, files: number): Site {
  run(chant(".", `workspace init --profile app ${root}`));
  const ship = { op: "release", bookkeeping: ["decisions", "work"] };
  writeFile(root, "chant.workspace.json", {
    name: "fern",
    schema: 1,
    members: [
      { name: "app", dir: "app", kind: "design", travel: true },
      { name: "box", dir: "box", kind: "chant", box: { ship, replicate: { remote: "mirror", on: [] } } },
      { name: "out", dir: "out", kind: "workspace", roles: ["export"] },
    ],
  });
  writeFile(root, ".gitignore", "out/\n");
  for (let index = 0; index < files; index += 1)
    writeFile(root, sourcePath(index), `export const n = ${index};\n`);
  commitAll(root);
  git(root, "gc", "--quiet");
  git(root, "clone", "--quiet", "--bare", ".", `${root}.git`);
  git(root, "remote", "add", "mirror", `${root}.git`);

  const box = join(root, "box");
  run(chant(box, "run release", { env: SHIPPER, exitCode: 3 }));
  run(chant(box, "approve release ship --actor github:sam"));
  run(chant(box, "run release", { env: SHIPPER }));
  return { label: `${files.toLocaleString("en")} files`, root };
}

/** A long history of snapshots on a branch of its own, and as many kept attempts. */
function addHistory(root: string, count: number): void {
  const head = git(root, "rev-parse", "HEAD");
  const commands = Array.from({ length: count }, (_, index) => {
    const message = `chant wip: old\n\nChant-Wip-Branch: old\nChant-Wip-Head: ${head}\n`;
    const header = `committer Bench <bench@example.com> ${1e9 + index} +0000\ndata ${message.length}\n${message}`;
    const snapshot = `commit refs/chant/wip/old\n${header}${index === 0 ? "from" : "merge"} ${head}\n\n`;
    return `${snapshot}commit refs/chant/kept/W-${index}/token\n${header}from ${head}\n\n`;
  });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: root, input: commands.join("") });
}

async function* saveAgainstGit(root: string): AsyncGenerator<Row> {
  const prepare = (): void => editTen(root);
  const { node, status, save } = timeSideBySide(
    {
      node: NODE_START,
      status: { argv: ["git", "status"], cwd: root, prepare },
      save: chant(root, "workspace wip save", { prepare }),
    },
    15,
  );
  yield multipleOf(
    "`wip save`, 20,000 files with 10 changed",
    save,
    "3x `git status` plus 3 Node starts",
    3 * (status + node),
    1,
  );

  const host = createHost({ cwd: root, env: BENCH_ENV });
  const inProcess = await timeCall(() => {
    prepare();
    return host.run("workspace wip save");
  });
  yield multipleOf("The same through the library", inProcess, "`git status`", status);
}

/** Once each, since the cost is in creating the files. */
function firstExportAgainstCopy(root: string): Row {
  const once = (command: Command): number => {
    const started = performance.now();
    run(command);
    return performance.now() - started;
  };
  const copy = once({ argv: ["cp", "-r", "app", "../copy"], cwd: root });
  return multipleOf(
    "A first `export` of 20,000 files",
    once(chant(root, "workspace export")),
    "`cp -r`",
    copy,
  );
}

function saveAnEdit(root: string): void {
  editTen(root);
  run(chant(root, "workspace wip save"));
}

export default async function* wip(scratch: string): AsyncGenerator<Row> {
  const small = plantBox(join(scratch, "small"), 100);
  const large = plantBox(join(scratch, "large"), 20_000);
  yield* saveAgainstGit(large.root);
  yield firstExportAgainstCopy(large.root);

  yield* survey(small, large, [
    { line: "workspace wip save", prepare: editTen },
    "workspace wip restore",
    { line: "workspace wip push", prepare: saveAnEdit },
    "workspace wip fetch",
    { line: "workspace status box", label: "`status` with ship and replication" },
    { line: "workspace export", label: "`export`, 10 changed", prepare: editTen },
  ]);
  const inBox = ({ label, root }: Site): Site => ({ label, root: join(root, "box") });
  yield* survey(inBox(small), inBox(large), [
    { line: "run release", label: "Ship, up to the gate", env: SHIPPER, exitCode: 3 },
  ]);

  const untracked = plantBox(join(scratch, "untracked"), 100);
  for (let index = 0; index < 2000; index += 1)
    writeFile(untracked.root, `new/${index}.js`, `const n = ${index};\n`);
  writeFile(untracked.root, "new/data.csv", "12345,some words,2031-01-01\n".repeat(350_000));
  yield* survey(
    { ...small, label: "no new files" },
    { ...untracked, label: "2,000 new files and one of 10 MB" },
    [{ line: "workspace wip save", prepare: editTen }],
  );

  const long = plantBox(join(scratch, "long"), 100);
  addHistory(long.root, 2000);
  yield* survey(
    { ...small, label: "a short history" },
    { ...long, label: "2,000 snapshots and kept attempts" },
    [
      "workspace wip",
      "workspace status box",
      { line: "workspace wip push", prepare: saveAnEdit },
      "workspace wip fetch",
      { line: `workspace init --profile app ${scratch}/new{n}`, label: "`init --profile`" },
    ],
  );
}
