import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { createHost } from "chant-host";
import { commandOf } from "./survey.ts";
import { linesSeen } from "./measure.ts";
import { tableHead, tableRow } from "./report.ts";
import type { Suite } from "./report.ts";

const available = readdirSync(new URL("suites", import.meta.url)).map((file) => basename(file, ".ts"));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : available;

const unknown = wanted.find((name) => !available.includes(name));
if (unknown) {
  console.error(`There is no suite "${unknown}". The suites are ${available.join(", ")}.`);
  process.exit(1);
}

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const name of wanted) {
  const { default: suite } = (await import(`./suites/${name}.ts`)) as { default: Suite };
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "chant-bench-")));
  console.log(`\n## ${name}`);
  let head = "";
  try {
    for await (const row of suite(scratch)) {
      if (tableHead(row) !== head) console.log(`\n${tableHead(row)}`);
      head = tableHead(row);
      console.log(tableRow(row));
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

if (wanted === available) {
  const commands = await createHost().commands();
  const timed = new Set([...linesSeen].map((line) => commandOf(commands, line)));
  const missed = commands.filter((command) => !timed.has(command)).map(({ name }) => `\`${name}\``);
  if (missed.length > 0) console.log(`\nNot timed as commands: ${missed.join(", ")}.`);
}
