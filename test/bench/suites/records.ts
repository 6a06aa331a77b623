import { cpSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createHost } from "chant-host";
import { commitAll, writeFile } from "../files.ts";
import { chant, NODE_START, peakMegabytes, run, timeCall, timeSideBySide } from "../measure.ts";
import type { Command } from "../measure.ts";
import { amount, multipleOf } from "../report.ts";
import type { Figure } from "../report.ts";

const RECORDS = 10_000;
const STOCK = fileURLToPath(new URL("../../../kinds/records/decisions", import.meta.url));

/** The copy that the records plugin bundles. */
const JS_YAML = createRequire(new URL("../../../plugins/records/", import.meta.url)).resolve("js-yaml");

const READ_AND_PARSE = `
  const { load } = require(${JSON.stringify(JS_YAML)});
  const records = fs.readdirSync("decisions").filter((name) => name.endsWith(".md")).map((name) => {
    const text = fs.readFileSync("decisions/" + name, "utf8");
    return load(text.slice(4, text.indexOf("\\n---\\n")));
  });
  if (records.length !== ${RECORDS}) process.exit(1);`;

const DECISION = {
  title: "Choose the queue for incoming reviews",
  state: "decided",
  area: "delivery",
  question: "Which queue should hold the reviews that wait for a designer?",
  options: ["a", "b", "c"].map((id) => ({
    id,
    label: `Queue ${id}`,
    how: "Run it beside the app, and have the worker poll it.",
    tradeoff: "One more service to keep up, and to pay for.",
  })),
  choice: { option: "a", reason: "The team already runs it, and it is fast enough." },
  rejected: ["b", "c"].map((option) => ({ option, why: "Nobody here has run it." })),
  evidence: [{ title: "Load test", url: "https://example.com/reports/load" }],
  decided_by: "sam",
  decided_on: "2031-03-04",
  constrains: ["path:app/queue"],
};

/** Copies of one record that the command wrote and reviewed. Every tenth supersedes the one before it. */
function generate(root: string, edit: (text: string) => string): string {
  writeFile(root, "chant.workspace.json", {
    name: "bench",
    schema: 1,
    members: [],
    records: [{ kind: "decisions/decision.kind.mjs" }],
  });
  cpSync(STOCK, join(root, "decisions"), { recursive: true });
  writeFile(root, "input.json", DECISION);
  run(chant(root, "workspace records new --from input.json --prefix d"));
  const { stdout } = run(chant(root, "workspace records review d-001 --verdict agree --by kim --dry-run"));
  const { text } = JSON.parse(String(stdout)) as { text: string };

  const idOf = (number: number): string => `d-${String(number).padStart(3, "0")}`;
  for (let number = 2; number <= RECORDS; number += 1) {
    const link = number % 10 === 0 ? `supersedes:\n  - decision: "${idOf(number - 1)}"` : "supersedes: []";
    writeFile(
      root,
      `decisions/${idOf(number)}-queue.md`,
      edit(text).replace("d-001", idOf(number)).replace("supersedes: []", link),
    );
  }
  commitAll(root);
  return root;
}

function againstBareRead(name: string, root: string): { figure: Figure; ms: number } {
  const floor: Command = { argv: [process.execPath, "-e", READ_AND_PARSE], cwd: root };
  const times = timeSideBySide({ node: NODE_START, floor, ours: chant(root, "workspace records --json") }, 5);
  const budget = 2 * (times.floor - times.node) + 3 * times.node;
  const against = "twice a bare js-yaml read, plus 3 Node starts";
  return { figure: multipleOf(name, times.ours, against, budget, 1), ms: times.ours };
}

export default async function* records(scratch: string): AsyncGenerator<Figure> {
  const written = generate(join(scratch, "written"), (text) => text);
  const { figure, ms } = againstBareRead("`records --json`, 10,000 records as chant writes them", written);
  yield figure;
  const peak = peakMegabytes(chant(written, "workspace records --json"));
  yield amount("Peak memory of `records --json`, 10,000 records", peak, "MB");
  const host = createHost({ cwd: written });
  const library = await timeCall(() => host.run("workspace records"), 3);
  yield multipleOf("`records` through the library, 10,000 records", library, "the command", ms);

  // One unquoted value is enough to need the YAML parser.
  const byHand = generate(join(scratch, "by-hand"), (text) => text.replace('"decided"', "decided"));
  yield againstBareRead("`records --json`, 10,000 records edited by hand", byHand).figure;
}
