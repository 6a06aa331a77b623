import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createHost } from "chant-host";
import { commitAll, git, writeFile } from "../files.ts";
import { chant, NODE_START, peakMegabytes, run, timeCall, timeSideBySide } from "../measure.ts";
import type { Command } from "../measure.ts";
import { amount, multipleOf } from "../report.ts";
import type { Figure } from "../report.ts";

const COMMITS = 1000;
const PATHS_PER_COMMIT = 20;
const MEMBERS = Array.from({ length: 50 }, (_, index) => `m${index}`);
const RANGE = "main..change";
const KINDS = fileURLToPath(new URL("../../../kinds/records", import.meta.url));

function data(text: string): string {
  return `data ${Buffer.byteLength(text)}\n${text}\n`;
}

interface Shape {
  readonly label: string;
  /** Whether the commits edit files of base's all over a member, or each add one directory. */
  readonly edits: boolean;
  readonly records: boolean;
}

const SHAPES: readonly Shape[] = [
  { label: "edits", edits: true, records: false },
  { label: "edits covered by a record", edits: true, records: true },
  { label: "new directories", edits: false, records: false },
];

/** The files of one commit, which all belong to one member. */
function fileLines(index: number, { edits }: Shape, content: string): string[] {
  return Array.from({ length: PATHS_PER_COMMIT }, (_, file) => {
    const [dir, name] = edits ? [file, index] : [index, file];
    const path = `${MEMBERS[index % MEMBERS.length]}/src/part-${dir}/file-${name}.ts`;
    return `M 100644 inline ${path}\n${data(`${content} ${path}`)}`;
  });
}

function commitText(branch: string, message: string, lines: readonly string[]): string {
  return `commit refs/heads/${branch}\ncommitter Bot <bot@example.com> 1700000000 +0000\n${data(message)}${lines.join("")}`;
}

/** The input of `git fast-import`. Each commit of the range names the session of its member. */
function historyText(shape: Shape): string {
  const indexes = Array.from({ length: COMMITS }, (_, index) => index);
  const existing = shape.edits ? indexes.flatMap((index) => fileLines(index, shape, "old")) : [];
  const range = indexes.map((index) => {
    const message = `Change part ${index}\n\nChant-Agent: ${MEMBERS[index % MEMBERS.length]}\n`;
    return commitText("change", message, [
      index === 0 ? "from refs/heads/main\n" : "",
      ...fileLines(index, shape, "new"),
    ]);
  });
  return [commitText("main", "Add the sources", ["from refs/heads/main^0\n", ...existing]), ...range].join(
    "",
  );
}

/** One open work item covers every member. */
function addRecords(root: string): object {
  for (const kind of ["decisions", "work"]) cpSync(join(KINDS, kind), join(root, kind), { recursive: true });
  const fields = {
    schema: 1,
    id: "W-001",
    title: "Build it all",
    state: "open",
    implements: [],
    needs: [],
    constrains: MEMBERS.map((name) => `member:${name}`),
    evidence: [],
    opened_on: "2026-01-05",
    source: { via: "cli" },
    supersedes: [],
  };
  const lines = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  writeFile(root, "work/W-001-build.md", `---\n${lines.join("")}---\n`);
  return { records: [{ kind: "decisions/decision.kind.mjs" }, { kind: "work/work.kind.mjs" }] };
}

function generateHistory(root: string, shape: Shape): string {
  writeFile(root, "chant.workspace.json", {
    name: "history",
    schema: 1,
    members: MEMBERS.map((name) => ({ name, dir: name, kind: "design" })),
    writeScope: { agent: { protected: ["*/ops", "**/*.env"] } },
    agents: MEMBERS.map((name) => ({ name, member: name })),
    ...(shape.records ? addRecords(root) : {}),
  });
  commitAll(root);
  execFileSync("git", ["fast-import", "--quiet"], { cwd: root, input: historyText(shape) });
  git(root, "gc", "--quiet");
  return root;
}

function countGitProcesses(command: Command, scratch: string): number {
  const trace = join(scratch, "trace");
  writeFileSync(trace, "");
  run({ ...command, env: { GIT_TRACE: trace } });
  return readFileSync(trace, "utf8").match(/trace: built-in: git /g)?.length ?? 0;
}

export default async function* changes(scratch: string): AsyncGenerator<Figure> {
  for (const shape of SHAPES) {
    const { label } = shape;
    const root = generateHistory(join(scratch, label), shape);
    const check = chant(root, `workspace check --changes ${RANGE}`);
    const times = timeSideBySide({
      node: NODE_START,
      log: { argv: ["git", "log", "--raw", RANGE], cwd: root },
      text: check,
      json: chant(root, `workspace check --changes ${RANGE} --json`),
    });
    const job = `\`check --changes\`, 1,000 commits and 20,000 paths, ${label}`;
    const budget = ["1.5x `git log --raw` plus 4 Node starts", 1.5 * times.log + 4 * times.node] as const;
    yield multipleOf(job, times.text, ...budget, 1);
    yield multipleOf(`${job}, \`--json\``, times.json, ...budget);

    const host = createHost({ cwd: root });
    const inProcess = await timeCall(() => host.run("workspace check", { changes: RANGE }), 5);
    yield multipleOf(`${job}, through the library`, inProcess, "`git log --raw`", times.log);

    const few = countGitProcesses(chant(root, "workspace check --changes change~2..change"), scratch);
    yield amount(
      `Git processes, against those for 2 commits, ${label}`,
      countGitProcesses(check, scratch),
      "processes",
      few,
    );
    yield amount(`Peak memory, ${label}`, peakMegabytes(check), "MB");
  }
}
